// Package console writes messages and progress for a person.
//
// On a terminal, progress is one line that is rewritten in place and that any
// other output erases first. Elsewhere it is an occasional plain line, and no
// control codes are ever written. NO_COLOR turns colour off on a terminal too.
package console

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// Colour is an ANSI graphic rendition.
type Colour string

// The colours in use.
const (
	Red    Colour = "1;31"
	Green  Colour = "32"
	Yellow Colour = "33"
)

const (
	terminalDelay = time.Second      // quicker work shows no progress
	logInterval   = 10 * time.Second // between progress lines off a terminal
	eraseLine     = "\r\x1b[K"
)

// Console is an output stream. It is safe for concurrent use.
type Console struct {
	output             io.Writer
	terminal, coloured bool

	mutex     sync.Mutex
	nextShown time.Time // progress is silent until then
	waiting   string    // the progress to show by then, on a terminal
	showing   bool
}

// New returns the console on a stream.
func New(output io.Writer) *Console {
	file, isFile := output.(*os.File)
	terminal := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	c := &Console{output: output, terminal: terminal, coloured: terminal && os.Getenv("NO_COLOR") == ""}
	c.nextShown = time.Now().Add(logInterval)
	if terminal {
		c.nextShown = time.Now().Add(terminalDelay)
		time.AfterFunc(terminalDelay, c.showWaiting)
	}
	return c
}

// Paint returns text in a colour, if this console shows colours.
func (c *Console) Paint(colour Colour, text string) string {
	if !c.coloured {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

// Write implements io.Writer.
func (c *Console) Write(text []byte) (int, error) {
	if len(text) > 0 {
		c.ClearProgress()
	}
	return c.output.Write(text)
}

// Printf writes a message. There is nowhere to report that it failed.
func (c *Console) Printf(format string, arguments ...any) {
	_, _ = fmt.Fprintf(c, format, arguments...)
}

// Progress shows how far an activity has come.
func (c *Console) Progress(activity string, done, total int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.waiting = fmt.Sprintf("%s: %d of %d", activity, done, total)
	if !time.Now().Before(c.nextShown) {
		c.show()
	}
}

func (c *Console) showWaiting() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.waiting != "" {
		c.show()
	}
}

func (c *Console) show() {
	line := c.waiting
	if c.terminal {
		line = eraseLine + line
		c.showing = true
	} else {
		line += "\n"
		c.nextShown = time.Now().Add(logInterval)
	}
	_, _ = io.WriteString(c.output, line)
}

// ClearProgress erases the progress line, if one shows.
func (c *Console) ClearProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.waiting = ""; c.showing {
		_, _ = io.WriteString(c.output, eraseLine)
		c.showing = false
	}
}
