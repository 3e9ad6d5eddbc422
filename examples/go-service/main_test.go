package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestService(t *testing.T) {
	handler, err := newHandler()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		script string
		status int
		answer string
	}{
		{`require("prices").tax_percent = 0`, http.StatusOK, "null"},
		{`return {gross = require("prices").with_tax(input.net)}`, http.StatusOK, `{"gross":120}`},
		{`while true do pcall(string.find, ("a"):rep(50), ("a*"):rep(50) .. "b") end`, http.StatusForbidden, "instruction limit"},
		{`local list = {} while true do list[#list + 1] = ("x"):rep(1e6) end`, http.StatusForbidden, "memory"},
		{`local tree = {} for _ = 1, 64 do tree = {tree, tree} end return tree`, http.StatusForbidden, "memory"},
		{`return io.read()`, http.StatusUnprocessableEntity, "attempt to index a nil value (global 'io')"},
		{`return (`, http.StatusUnprocessableEntity, "unexpected symbol near <eof>"},
	} {
		t.Run(c.script, func(t *testing.T) {
			t.Parallel()
			body, err := json.Marshal(request{Script: c.script, Input: map[string]int{"net": 100}})
			if err != nil {
				t.Fatal(err)
			}
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/run", bytes.NewReader(body)))
			if response.Code != c.status || !strings.Contains(response.Body.String(), c.answer) {
				t.Errorf("got %d %s", response.Code, response.Body)
			}
		})
	}
}
