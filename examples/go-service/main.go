// This service runs the Lua script in each request, in a fresh state with limits.
//
//	go run ./examples/go-service
//	curl localhost:8080/run -d '{"script": "return require(\"prices\").with_tax(input.net)", "input": {"net": 100}}'
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/neap-lua/neap/vm"
)

const (
	maxRequestBytes = 64 << 10
	timeLimit       = 5 * time.Second
)

//go:embed prices.lua
var pricesSource string

type request struct {
	Script string `json:"script"`
	Input  any    `json:"input"`
}

// service holds what all requests share: a module that is compiled once.
type service struct{ prices *vm.Chunk }

func newHandler() (http.Handler, error) {
	prices, err := vm.Compile("prices.lua", pricesSource)
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("POST /run", service{prices})
	return routes, nil
}

// evaluate returns the script's first result as JSON. The state holds no files, so it needs no Close.
func (s service) evaluate(ctx context.Context, job request) ([]byte, error) {
	state, err := vm.New(vm.Config{
		Libraries:       []vm.Library{vm.LibBase, vm.LibPackage, vm.LibString, vm.LibTable, vm.LibMath},
		MaxMemory:       16 << 20,
		MaxInstructions: 10_000_000,
	})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(state.Preload("prices", s.prices), state.SetGlobal("input", job.Input)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	results, err := state.Run(ctx, job.Script)
	var answer any
	if err == nil && len(results) > 0 {
		err = results[0].Decode(&answer)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(answer)
}

func (s service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var job request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&job); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer, err := s.evaluate(r.Context(), job)
	switch {
	case errors.Is(err, vm.ErrMemoryLimit), errors.Is(err, vm.ErrInstructionLimit), errors.Is(err, context.DeadlineExceeded):
		http.Error(w, "the script is too costly: "+err.Error(), http.StatusForbidden)
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	default:
		w.Header().Set("Content-Type", "application/json")
		if _, err := w.Write(answer); err != nil {
			log.Print(err)
		}
	}
}

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve")
	flag.Parse()
	handler, err := newHandler()
	if err != nil {
		log.Fatal(err)
	}
	server := http.Server{Addr: *address, Handler: handler, ReadTimeout: timeLimit}
	log.Fatal(server.ListenAndServe())
}
