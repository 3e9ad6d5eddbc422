package standalone

import (
	"fmt"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/vm/internal/machine"
)

// This file loads and runs what the command line names.

func (s *session) load(chunkName string, source []byte) (machine.Value, error) {
	return s.t.Load(chunkName, source, "bt", s.t.Globals().Value())
}

func (s *session) loadFile(name string) (machine.Value, error) {
	content, err := s.host.ReadFile(s.t, name)
	if err != nil {
		return content, err
	}
	return s.loadContent("@"+name, content)
}

func (s *session) loadStdin() (machine.Value, error) {
	content, err := s.host.ReadStdin(s.t)
	if err != nil {
		return content, err
	}
	return s.loadContent("=stdin", content)
}

func (s *session) loadContent(chunkName string, content machine.Value) (machine.Value, error) {
	source, err := frontend.StripFileHeader([]byte(content.Str()))
	if err != nil {
		return content, fmt.Errorf("%s: %w", chunkName[1:], err)
	}
	return s.load(chunkName, source)
}

// runChunk runs what was loaded, or reports why it could not be.
func (s *session) runChunk(chunk machine.Value, err error) bool {
	if err != nil {
		s.report(err.Error())
		return false
	}
	return s.call(chunk, 0)
}

// call leaves the results on the stack, or reports the error with a traceback. Ctrl-C interrupts it.
func (s *session) call(function machine.Value, results int, args ...machine.Value) bool {
	s.t.Push(function)
	s.t.Return(args...)
	handler := &machine.Native{Call: describeError}
	s.interrupts.arm()
	defer s.interrupts.disarm()
	failure := s.t.ProtectedCall(len(args), results, handler.Value())
	if failure != nil {
		message, _ := failure.Value.ToText()
		s.report(message)
	}
	return failure == nil
}

// describeError is the message handler. An object that can describe itself gets no traceback.
func describeError(t *machine.Thread) int {
	problem := t.Arg(1)
	message, isText := problem.ToText()
	if !isText {
		if describe := t.Metafield(problem, "__tostring"); !describe.IsNil() {
			if description := t.Call1(describe, problem); description.IsString() {
				return t.Return(description)
			}
		}
		message = "(error object is a " + problem.TypeName() + " value)"
	}
	return t.Return(t.String(t.Traceback(t, message, 1)))
}
