package vm

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/neap-lua/neap/vm/internal/machine"
)

var errTooDeep = errors.New("table is cyclic or nested too deeply")

// Decode stores the value in what target points to. It is the reverse of [State.ValueOf].
//
// A number has to fit its target exactly, and is not a string. Nil is accepted for a
// pointer, slice, map or interface, and leaves a struct's field as it was. An empty
// interface receives a bool, int64, float64 or string; a []any for a table that is a
// sequence, and a map[string]any for another; a userdata's Go value; or else a [Value].
//
// The copy has to fit in what is left of the state's MaxMemory, since a small table
// that mentions another many times can stand for a huge tree.
func (v Value) Decode(target any) (err error) {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("vm: Decode needs a pointer, not %T", target)
	}
	if v.state == nil {
		return (&decoder{}).decode(v.raw, pointer.Elem(), 0)
	}
	failure := v.state.protect(func(t *machine.Thread) { err = (&decoder{state: v.state, t: t}).decode(v.raw, pointer.Elem(), 0) })
	if failure != nil {
		return failure
	}
	return err
}

// decoder is one conversion to Go. A value that belongs to no state needs neither state nor thread.
type decoder struct {
	state *State
	t     *machine.Thread
	size  int // of the Go memory taken so far
}

func (d *decoder) take(bytes int) {
	if d.size += bytes; d.t != nil {
		d.t.Work(1)
		d.t.Reserve(d.size)
	}
}

func (d *decoder) decode(value machine.Value, target reflect.Value, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	if target.Type() == reflect.TypeFor[Value]() {
		target.Set(reflect.ValueOf(d.state.wrap(value)))
		return nil
	}
	if object, ok := hostObject(value); ok && reflect.TypeOf(object).AssignableTo(target.Type()) {
		target.Set(reflect.ValueOf(object))
		return nil
	}
	switch kind := target.Kind(); {
	case value.IsNil() && (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map):
		target.SetZero()
		return nil
	case d.defined(target.Type()) != nil:
	case kind == reflect.Pointer:
		d.take(int(target.Type().Elem().Size()))
		target.Set(reflect.New(target.Type().Elem()))
		return d.decode(value, target.Elem(), depth+1)
	case kind == reflect.Interface && target.NumMethod() == 0:
		natural := reflect.New(naturalType(value)).Elem()
		d.take(int(natural.Type().Size()))
		err := d.decode(value, natural, depth)
		target.Set(natural)
		return err
	case value.IsString() && isBytes(target.Type()):
		d.take(len(value.Str()))
		target.SetBytes([]byte(value.Str()))
		return nil
	case value.IsTable() && luaType(target.Type()) == "table":
		return d.decodeTable(value.Table(), target, depth+1)
	case value.TypeName() == luaType(target.Type()):
		return d.decodeScalar(value, target)
	}
	return d.mismatch(value, target.Type())
}

func (d *decoder) defined(goType reflect.Type) *userType {
	if d.state == nil {
		return nil
	}
	return d.state.types[goType]
}

func (d *decoder) mismatch(value machine.Value, wanted reflect.Type) error {
	expected, found := luaType(wanted), value.TypeName()
	if defined := d.defined(wanted); defined != nil {
		expected = defined.name
	}
	if object, ok := hostObject(value); ok {
		found = d.defined(reflect.TypeOf(object)).name
	}
	return fmt.Errorf("%s expected, got %s", expected, found)
}

// luaType returns the Lua type that decodes to a Go type.
func luaType(goType reflect.Type) string {
	switch kind := goType.Kind(); {
	case kind == reflect.Bool:
		return "boolean"
	case kind >= reflect.Int && kind <= reflect.Float64:
		return "number"
	case kind == reflect.String || isBytes(goType):
		return "string"
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map || kind == reflect.Struct:
		return "table"
	}
	return "Go " + goType.String()
}

// naturalType returns what a value becomes in an empty interface.
func naturalType(value machine.Value) reflect.Type {
	switch {
	case value.Kind() == machine.KindBoolean:
		return reflect.TypeFor[bool]()
	case value.IsInt():
		return reflect.TypeFor[int64]()
	case value.IsFloat():
		return reflect.TypeFor[float64]()
	case value.IsString():
		return reflect.TypeFor[string]()
	case !value.IsTable():
		return reflect.TypeFor[Value]()
	}
	table := value.Table()
	if table.Length() > 0 {
		if after, _, _ := table.Next(machine.Int(table.Length())); after.IsNil() {
			return reflect.TypeFor[[]any]()
		}
	}
	return reflect.TypeFor[map[string]any]()
}

func (d *decoder) decodeScalar(value machine.Value, target reflect.Value) error {
	switch {
	case value.IsString():
		d.take(len(value.Str())) // the bytes are shared, but whoever walks the copy meets them each time
		target.SetString(value.Str())
	case !value.IsNumber():
		target.SetBool(value.Truthy())
	case target.CanFloat():
		f, _ := value.ToFloat()
		target.SetFloat(f)
	default:
		return decodeInteger(value, target)
	}
	return nil
}

func decodeInteger(value machine.Value, target reflect.Value) error {
	switch i, exact := value.ToInteger(); {
	case !exact:
		return errors.New("number has no integer representation")
	case target.CanInt() && !target.OverflowInt(i):
		target.SetInt(i)
	case target.CanUint() && i >= 0 && !target.OverflowUint(uint64(i)):
		target.SetUint(uint64(i))
	default:
		return fmt.Errorf("%d is out of range for %s", i, target.Type())
	}
	return nil
}

func (d *decoder) decodeTable(table *machine.Table, target reflect.Value, depth int) error {
	switch length := int(table.Length()); target.Kind() {
	case reflect.Struct:
		return d.decodeStruct(table, target, depth)
	case reflect.Map:
		return d.decodeMap(table, target, depth)
	case reflect.Slice:
		d.take(length * int(target.Type().Elem().Size()))
		target.Set(reflect.MakeSlice(target.Type(), length, length))
	default:
		if length != target.Len() {
			return fmt.Errorf("%d items expected, got %d", target.Len(), length)
		}
	}
	for i := range target.Len() {
		if err := d.decode(table.GetInt(int64(i+1)), target.Index(i), depth); err != nil {
			return inField(machine.Int(int64(i+1)), err)
		}
	}
	return nil
}

func (d *decoder) decodeStruct(table *machine.Table, target reflect.Value, depth int) error {
	for name, field := range fields(target) {
		if value := table.GetField(name); !value.IsNil() {
			if err := d.decode(value, field, depth); err != nil {
				return inField(machine.Text(name), err)
			}
		}
	}
	return nil
}

func (d *decoder) decodeMap(table *machine.Table, target reflect.Value, depth int) error {
	const emptyMapSize = 48
	d.take(emptyMapSize)
	target.Set(reflect.MakeMap(target.Type()))
	for key, value := range entries(table) {
		goKey, goValue := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
		d.take(2 * int(goKey.Type().Size()+goValue.Type().Size()))
		if err := d.decode(key, goKey, depth); err != nil {
			return fmt.Errorf("key: %w", err)
		}
		if !goKey.Comparable() {
			return fmt.Errorf("key: a %s cannot be the key of a Go map", key.TypeName())
		}
		if err := d.decode(value, goValue, depth); err != nil {
			return inField(key, err)
		}
		target.SetMapIndex(goKey, goValue)
	}
	return nil
}

// inField says where a fault lies, unless that would take as many words as the nesting is deep.
func inField(key machine.Value, err error) error {
	if errors.Is(err, errTooDeep) {
		return err
	}
	return fmt.Errorf("field %.40s: %w", Value{raw: key}, err)
}
