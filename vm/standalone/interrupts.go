package standalone

import (
	"os"
	"os/signal"
	"sync/atomic"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// interrupts turns the first Ctrl-C during a call into a Lua error. A second one,
// or one between calls, ends the process as usual.
type interrupts struct {
	signals chan os.Signal
	unseen  atomic.Bool // one has come, and no read from the terminal has given way to it yet
}

func watchInterrupts(state *machine.State) *interrupts {
	i := &interrupts{signals: make(chan os.Signal, 1)}
	go func() {
		for range i.signals {
			signal.Stop(i.signals)
			state.Interrupt()
			i.unseen.Store(true)
		}
	}()
	return i
}

func (i *interrupts) arm() { signal.Notify(i.signals, os.Interrupt) }

func (i *interrupts) disarm() {
	signal.Stop(i.signals)
	i.unseen.Store(false)
}

// terminalInput is the standard input of a program whose user may interrupt a read.
type terminalInput struct{ interrupts *interrupts }

func (in terminalInput) Read(buffer []byte) (int, error) {
	in.interrupts.unseen.Store(false)
	if err := awaitInput(&in.interrupts.unseen); err != nil {
		return 0, err
	}
	return os.Stdin.Read(buffer)
}
