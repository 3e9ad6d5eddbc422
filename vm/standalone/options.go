package standalone

import (
	"fmt"
	"strings"
)

// Options describes the options.
const Options = `Options:
  -e CODE         run a statement
  -l MODULE       require a module, and store it in the global of that name
  -l NAME=MODULE  the same, with another name for the global
  -i              start a REPL after the script
  -v              print the version of Lua
  -E              ignore LUA_INIT, LUA_PATH and LUA_CPATH
  -W              show warnings
  --              end the options
  -               end the options, and read the script from the standard input`

// action is an option that takes effect in its turn: -e, -l or -W.
type action struct {
	letter byte
	text   string
}

// options is a command line. It is read by hand because it has to be read exactly as `lua` reads its own.
type options struct {
	actions           []action
	script            int // index of the script among the arguments; their number if there is none
	scriptIsStdin     bool
	hasStatement      bool
	interactive       bool
	version           bool
	ignoreEnvironment bool
}

func parseOptions(args []string) (o options, err error) {
	for ; o.script < len(args) && strings.HasPrefix(args[o.script], "-"); o.script++ {
		switch arg := args[o.script]; arg {
		case "-":
			o.scriptIsStdin = true
			return o, nil
		case "--":
			o.script++
			return o, nil
		case "-i":
			o.interactive, o.version = true, true
		case "-v":
			o.version = true
		case "-E":
			o.ignoreEnvironment = true
		case "-W":
			o.actions = append(o.actions, action{letter: 'W'})
		default:
			if err := o.parseWithText(args); err != nil {
				return o, err
			}
		}
	}
	return o, nil
}

// parseWithText reads -e or -l, whose text is attached or is the next argument.
func (o *options) parseWithText(args []string) error {
	arg := args[o.script]
	letter, text := arg[1], arg[2:]
	if letter != 'e' && letter != 'l' {
		return fmt.Errorf("unrecognized option '%s'", arg)
	}
	if text == "" {
		if o.script++; o.script == len(args) || strings.HasPrefix(args[o.script], "-") {
			return fmt.Errorf("'%s' needs argument", arg)
		}
		text = args[o.script]
	}
	o.actions = append(o.actions, action{letter, text})
	o.hasStatement = o.hasStatement || letter == 'e'
	return nil
}
