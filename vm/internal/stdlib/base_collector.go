package stdlib

import "github.com/neap-lua/neap/vm/internal/machine"

// collectorSettings remembers what a program has asked of the collector, to report it back. It changes nothing.
type collectorSettings struct {
	mode              string
	pause, multiplier int64
}

func newCollectorSettings() *collectorSettings {
	return &collectorSettings{mode: "generational", pause: 200, multiplier: 100}
}

// exchange stores a percentage as PUC Lua does, in a byte that counts fours, and returns the one before.
func exchange(setting *int64, percentage int64) machine.Value {
	previous := *setting
	*setting = int64(uint8(int32(percentage)/4)) * 4
	return machine.Int(previous)
}

func (s *collectorSettings) collectgarbage(t *machine.Thread) int {
	options := []string{"stop", "restart", "collect", "count", "step", "setpause", "setstepmul", "isrunning", "generational", "incremental"}
	option, state := options[t.CheckOption(1, "collect", options...)], t.State()
	if state.Finalizing() {
		return result(t, machine.Value{})
	}
	switch option {
	case "stop", "restart":
		state.CollectorStopped = option == "stop"
	case "collect":
		t.Collect()
	case "count":
		return result(t, machine.Float(float64(state.MemoryInUse())/1024))
	case "step":
		return result(t, machine.Bool(t.CollectStep(int(int32(t.OptInt(2, 0))))))
	case "setpause":
		return result(t, exchange(&s.pause, t.OptInt(2, 0)))
	case "setstepmul":
		return result(t, exchange(&s.multiplier, t.OptInt(2, 0)))
	case "isrunning":
		return result(t, machine.Bool(!state.CollectorStopped))
	default:
		return result(t, s.switchMode(t, option))
	}
	return result(t, machine.Int(0))
}

func (s *collectorSettings) switchMode(t *machine.Thread, mode string) machine.Value {
	for i, setting := range []*int64{&s.pause, &s.multiplier} {
		if percentage := t.OptInt(2+i, 0); percentage != 0 && mode == "incremental" {
			exchange(setting, percentage)
		}
	}
	if mode == "incremental" {
		t.OptInt(4, 0) // the size of a step
	}
	previous := s.mode
	s.mode = mode
	return machine.Text(previous)
}
