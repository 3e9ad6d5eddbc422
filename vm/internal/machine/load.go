package machine

import (
	"fmt"
	"strings"

	"github.com/neap-lua/neap/codegen/bytecode"
	"github.com/neap-lua/neap/frontend"
)

// Program is a compiled chunk. It is immutable, so states may share it.
type Program struct{ main *bytecode.Prototype }

func compile(chunkName string, source []byte, isLibrary bool) (*Program, error) {
	chunk, err := frontend.Parse(chunkName, source)
	if err != nil {
		return nil, err
	}
	main, err := bytecode.Compile(chunk, isLibrary)
	if err != nil {
		return nil, err
	}
	return &Program{main}, nil
}

// Compile compiles source code. A fault in it is a *frontend.Error.
func Compile(chunkName string, source []byte) (*Program, error) {
	return compile(chunkName, source, false)
}

// CompileLibrary compiles Neap's own library code, whose frames show as [C].
func CompileLibrary(name, source string) (*Program, error) {
	return compile("="+name, []byte(source), true)
}

// Instantiate returns a program's main function, with env as its _ENV.
func (t *Thread) Instantiate(program *Program, env Value) Value {
	main := t.state.newClosure(t.state.newFunction(program.main, &loadedChunk{}), 1)
	*main.cell(0) = &env
	return main.value()
}

// Load compiles source code as Lua's load does, within the state's limits.
func (t *Thread) Load(chunkName string, source []byte, mode string, env Value) (Value, error) {
	kind := "text"
	if len(source) > 0 && source[0] == '\x1b' {
		kind = "binary"
	}
	if !strings.Contains(mode, kind[:1]) {
		return Value{}, fmt.Errorf("attempt to load a %s chunk (mode is '%s')", kind, mode)
	} else if kind == "binary" {
		return Value{}, fmt.Errorf("%s: bad binary format (precompiled chunks are not supported)", binaryName(chunkName))
	}
	t.Work(len(source))
	t.reserveToCompile(view(source))
	program, err := Compile(chunkName, source)
	if err != nil {
		return Value{}, err
	}
	return t.Instantiate(program, env), nil
}

func binaryName(chunkName string) string {
	switch {
	case strings.HasPrefix(chunkName, "\x1b"):
		return "binary string"
	case strings.HasPrefix(chunkName, "@"), strings.HasPrefix(chunkName, "="):
		return chunkName[1:]
	}
	return chunkName
}

// reserveToCompile fails unless the compiler's own memory fits under the limit.
func (t *Thread) reserveToCompile(source string) {
	const perToken, perByte, garbagePerByte = 500, 4, 100
	if s := t.state; int64(len(source))*(perToken+perByte) > s.ceiling-s.used && !s.fits(int64(frontend.CountTokens(source)*perToken+len(source)*perByte)) {
		s.runOut()
	}
	t.state.reclaimAt -= int64(len(source)) * garbagePerByte
}
