package opgen

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

const root = "../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := Generate(root)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		got, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate ./internal/opgen", path)
		}
	}
}

func TestLoopHasACaseForEveryOpcode(t *testing.T) {
	loop, err := loopFile(filepath.Join(root, templatePath))
	if err != nil {
		t.Fatal(err)
	}
	for _, opcode := range opcodes() {
		name := "bytecode.Op" + opcode.name
		if !bytes.Contains(loop, []byte(name+":")) && !bytes.Contains(loop, []byte("case "+name+",")) {
			t.Errorf("the loop has no case for %s", opcode.name)
		}
	}
}
