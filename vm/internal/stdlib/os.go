package stdlib

import (
	"errors"
	"os"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// OpenOS returns the os library.
func (h *Host) OpenOS(t *machine.Thread) *machine.Table {
	return newLibrary(t, []machine.Native{
		{Name: "clock", Call: func(t *machine.Thread) int { return result(t, machine.Float(processorTime().Seconds())) }},
		{Name: "date", Call: osDate},
		{Name: "difftime", Call: osDifftime},
		{Name: "execute", Call: h.osExecute},
		{Name: "exit", Call: osExit},
		{Name: "getenv", Call: h.getenv},
		{Name: "remove", Call: h.osRemove},
		{Name: "rename", Call: h.osRename},
		{Name: "setlocale", Call: (&locale{host: h}).setlocale},
		{Name: "time", Call: osTime},
		{Name: "tmpname", Call: h.osTmpname},
	})
}

func osExit(t *machine.Thread) int {
	exit := &ExitError{Close: t.Arg(2).Truthy()}
	if status := t.Arg(1); status.Kind() != machine.KindBoolean {
		exit.Code = int(int32(t.OptInt(1, 0)))
	} else if !status.Truthy() {
		exit.Code = 1
	}
	t.Abort(exit)
	return 0
}

func (h *Host) osRemove(t *machine.Thread) int {
	name := checkName(t, 1)
	return outcome(t, h.onFiles(func() error { return os.Remove(name) }), name)
}

func (h *Host) osRename(t *machine.Thread) int {
	from, to := checkName(t, 1), checkName(t, 2)
	return outcome(t, h.onFiles(func() error { return rename(from, to) }))
}

func (h *Host) osTmpname(t *machine.Thread) int {
	handle, err := h.createTemporary()
	if errors.Is(err, errFilesDenied) {
		raise(t, err)
	}
	if err != nil || handle.Close() != nil {
		t.Errorf("unable to generate a unique filename")
	}
	return result(t, t.String(handle.Name()))
}
