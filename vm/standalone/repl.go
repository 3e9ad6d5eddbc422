package standalone

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/peterh/liner"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// conversation is the read-eval-print loop.
type conversation struct {
	*session
	history []string
}

func (s *session) converse() {
	s.prefix = ""
	c := conversation{session: s}
	for {
		s.t.SetTop(0)
		chunk, err := c.readChunk()
		switch {
		case errors.Is(err, io.EOF):
			say(s.host.Stdout, "\n")
			s.prefix = messagePrefix
			return
		case errors.Is(err, liner.ErrPromptAborted):
		case err != nil:
			s.report(err.Error())
		case s.call(chunk, machine.AllResults) && s.t.ArgCount() > 0:
			c.printResults()
		}
	}
}

// readChunk reads a line as an expression, or else as many lines as make a statement.
func (c *conversation) readChunk() (machine.Value, error) {
	text, err := c.readLine("_PROMPT", "> ")
	if err != nil {
		return machine.Value{}, err
	}
	if expression, found := strings.CutPrefix(text, "="); found {
		text = "return " + expression
	}
	if chunk, err := c.load("=stdin", []byte("return "+text+";")); err == nil {
		return chunk, nil
	}
	for {
		chunk, problem := c.load("=stdin", []byte(text))
		if problem == nil || !strings.HasSuffix(problem.Error(), "<eof>") {
			return chunk, problem
		}
		more, err := c.readLine("_PROMPT2", ">> ")
		if errors.Is(err, io.EOF) {
			return chunk, problem
		} else if err != nil {
			return chunk, err
		}
		text += "\n" + more
	}
}

// readLine prompts with a global variable, if it is set.
func (c *conversation) readLine(variable, prompt string) (string, error) {
	if custom := c.global(variable); !custom.IsNil() {
		prompt = c.t.ToString(custom).Str()
	}
	if isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		// The editor refuses a prompt with escape sequences, whose width it cannot know.
		if line, err := c.editLine(prompt); !errors.Is(err, liner.ErrInvalidPrompt) && !errors.Is(err, liner.ErrNotTerminalOutput) {
			return line, err
		}
	}
	say(c.host.Stdout, prompt)
	return c.plainLine()
}

// editLine holds the terminal only while the user types, so that programs find it in its usual mode.
func (c *conversation) editLine(prompt string) (string, error) {
	say(c.host.Stdout, "")
	editor := liner.NewLiner()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	for _, line := range c.history {
		editor.AppendHistory(line)
	}
	line, err := editor.Prompt(prompt)
	if line != "" {
		c.history = append(c.history[max(len(c.history)-liner.HistoryLimit, 0):], line)
	}
	if err = errors.Join(err, editor.Close()); err != nil && !errors.Is(err, liner.ErrPromptAborted) {
		err = errors.Join(err, io.EOF) // a terminal that fails has no more to say
	}
	return line, err
}

// plainLine reads from the stream that io.read uses, so that neither takes the other's input.
func (c *conversation) plainLine() (string, error) {
	var line []byte
	for {
		input, _ := c.host.Stdin.Peek() // an error ends the input
		if len(input) == 0 && len(line) == 0 {
			return "", io.EOF
		}
		part, rest, found := bytes.Cut(input, []byte("\n"))
		line = append(line, part...)
		if c.host.Stdin.Skip(len(input) - len(rest)); found || len(input) == 0 {
			return string(line), nil
		}
	}
}

func (c *conversation) printResults() {
	results := slices.Clone(c.t.Args())
	c.t.Push(c.global("print"))
	if failure := c.t.ProtectedCall(c.t.Return(results...), 0, machine.Value{}); failure != nil {
		message, _ := failure.Value.ToText()
		c.report("error calling 'print' (" + message + ")")
	}
}
