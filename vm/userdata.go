package vm

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stdlib"
)

// Define makes values of the type T, usually a pointer, reach Lua as userdata, and come back as themselves.
//
// Scripts can use only the given methods, which are converted as [State.ValueOf] does:
// a Go method expression such as (*Account).Deposit fits. A name that starts with two
// underscores is a metamethod. Two userdata are equal if their Go values are, and
// scripts cannot reach the metatable, unless __eq or __metatable says otherwise.
func Define[T any](s *State, name string, methods map[string]any) error {
	return s.protect(func(t *machine.Thread) {
		goType := reflect.TypeFor[T]()
		if goType.Kind() == reflect.Interface || goType.PkgPath() == "" && goType.Name() != "" {
			t.Errorf("cannot define %s: it is an interface or a predeclared type", goType)
		}
		metatable, index := t.NewTable(0, 4), t.NewTable(0, len(methods))
		metatable.SetField("__name", t.String(name))
		metatable.SetField("__metatable", t.String(name))
		metatable.SetField("__index", index.Value())
		t.Register(metatable, []machine.Native{{Name: "__eq", Call: sameObject}})
		for _, method := range slices.Sorted(maps.Keys(methods)) {
			owner := index
			if strings.HasPrefix(method, "__") {
				owner = metatable
			}
			owner.SetField(method, s.encode(t, methods[method]))
		}
		stdlib.RegistryTable(t, pinnedKey).Set(metatable.Value(), metatable.Value())
		if s.types == nil {
			s.types = map[reflect.Type]*userType{}
		}
		s.types[goType] = &userType{name, metatable}
	})
}

// userType is a Go type that was given to Define.
type userType struct {
	name      string
	metatable *machine.Table
}

// object is the data of a host's userdata. The type keeps it apart from the libraries' own, such as files.
type object struct{ value any }

func (u *userType) newUserdata(t *machine.Thread, value any) machine.Value {
	userdata := t.NewUserdata(object{value}, 0).Value()
	t.SetMetatable(userdata, u.metatable)
	return userdata
}

func hostObject(value machine.Value) (any, bool) {
	if userdata := value.Userdata(); userdata != nil {
		held, ok := userdata.Data.(object)
		return held.value, ok
	}
	return nil, false
}

func sameObject(t *machine.Thread) int {
	a, isObject := hostObject(t.Arg(1))
	b, _ := hostObject(t.Arg(2))
	return t.Return(machine.Bool(isObject && reflect.ValueOf(a).Comparable() && a == b))
}
