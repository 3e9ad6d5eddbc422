package stream

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBufferingDecidesWhenOutputLeaves(t *testing.T) {
	for buffering, want := range map[Buffering]string{Unbuffered: "a\nb", Line: "a\n", Full: ""} {
		var file strings.Builder
		s := New(nil, &file, buffering)
		for _, text := range []string{"a\n", "b"} {
			if _, err := io.WriteString(s, text); err != nil {
				t.Fatal(err)
			}
		}
		if file.String() != want {
			t.Errorf("mode %d wrote %q, want %q", buffering, file.String(), want)
		}
		if err := s.Flush(); err != nil || file.String() != "a\nb" {
			t.Errorf("mode %d flushed %q, %v", buffering, file.String(), err)
		}
	}
}

func TestWriteAfterReadLandsWhereReadingStopped(t *testing.T) {
	name := filepath.Join(t.TempDir(), "file")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.WriteFile(name, []byte("abcdef"), 0o600))
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	check(err)
	s := New(file, file, Full)
	_, err = s.Peek()
	check(err)
	s.Skip(2)
	_, err = io.WriteString(s, "XY")
	check(err)
	rest, err := s.Peek()
	check(err)
	check(file.Close())
	if content, err := os.ReadFile(name); err != nil || string(rest) != "ef" || string(content) != "abXYef" {
		t.Errorf("read %q from %q, %v", rest, content, err)
	}
}
