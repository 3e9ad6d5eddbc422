package vm

import (
	"cmp"
	"iter"
	"math"
	"reflect"
	"slices"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// maxDepth bounds the nesting of what is converted, in either direction, and so ends a cycle.
const maxDepth = 200

// ValueOf converts a Go value:
//
//   - nil, and a nil pointer or function, become nil;
//   - booleans, numbers, strings and []byte become their Lua kinds;
//   - slices, arrays, maps and structs are copied into tables, maps in the order of their keys;
//   - pointers are followed;
//   - a type given to [Define] becomes userdata;
//   - a [*Chunk] or a Go function becomes a function (see [Func]);
//   - a [Value] stays as it is.
//
// A struct's exported fields go under their names, or under the name in a `lua:"name"`
// tag. The tag `lua:"-"` leaves a field out.
func (s *State) ValueOf(value any) (converted Value, err error) {
	err = s.protect(func(t *machine.Thread) { converted = s.wrap(s.encode(t, value)) })
	return converted, err
}

// encode raises a Lua error if there is no conversion. Usual types go without reflection.
func (s *State) encode(t *machine.Thread, value any) machine.Value {
	switch value := value.(type) {
	case Value:
		return value.in(s, t)
	case int:
		return machine.Int(int64(value))
	case float64:
		return machine.Float(value)
	case string:
		return t.String(value)
	}
	return s.encodeAt(t, reflect.ValueOf(value), 0)
}

func (s *State) encodeAt(t *machine.Thread, value reflect.Value, depth int) machine.Value {
	if depth > maxDepth {
		t.Errorf("Go value is cyclic or nested too deeply")
	}
	switch value.Kind() {
	case reflect.Invalid:
		return machine.Value{}
	case reflect.Pointer, reflect.Interface, reflect.Func:
		if value.IsNil() {
			return machine.Value{}
		}
	}
	t.Work(1)
	if defined := s.types[value.Type()]; defined != nil {
		return defined.newUserdata(t, value.Interface())
	}
	if value.Type() == reflect.TypeFor[Value]() || value.Type() == reflect.TypeFor[*Chunk]() {
		callable, _ := reflect.TypeAssert[Callable](value)
		return callable.in(s, t)
	}
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		return s.encodeAt(t, value.Elem(), depth+1)
	case reflect.Func:
		return s.newFunction(t, value)
	case reflect.Slice, reflect.Array, reflect.Map, reflect.Struct:
		if isBytes(value.Type()) {
			return t.Bytes(value.Bytes())
		}
		return s.encodeTable(t, value, depth+1)
	}
	return encodeScalar(t, value)
}

func isBytes(goType reflect.Type) bool {
	return goType.Kind() == reflect.Slice && goType.Elem().Kind() == reflect.Uint8
}

func encodeScalar(t *machine.Thread, value reflect.Value) machine.Value {
	switch {
	case value.Kind() == reflect.Bool:
		return machine.Bool(value.Bool())
	case value.Kind() == reflect.String:
		return t.String(value.String())
	case value.CanInt():
		return machine.Int(value.Int())
	case value.CanFloat():
		return machine.Float(value.Float())
	case !value.CanUint():
		t.Errorf("Go type %s has no Lua form", value.Type())
	case value.Uint() > math.MaxInt64:
		t.Errorf("%d does not fit in a Lua integer", value.Uint())
	}
	return machine.Int(int64(value.Uint()))
}

// encodeTable keeps the table on the stack while it grows, so that it counts against the memory limit.
func (s *State) encodeTable(t *machine.Thread, value reflect.Value, depth int) machine.Value {
	table := t.NewTable(0, 0)
	needRoom(t, 1)
	t.Push(table.Value())
	switch value.Kind() {
	case reflect.Struct:
		for name, field := range fields(value) {
			table.SetField(name, s.encodeAt(t, field, depth))
		}
	case reflect.Map:
		for _, key := range slices.SortedFunc(value.Seq(), compareKeys) {
			table.Set(s.encodeAt(t, key, depth), s.encodeAt(t, value.MapIndex(key), depth))
		}
	default:
		for i := range value.Len() {
			table.SetInt(int64(i+1), s.encodeAt(t, value.Index(i), depth))
		}
	}
	return t.Pop()
}

// compareKeys orders strings and numbers, so that pairs gives the same order in every run.
func compareKeys(a, b reflect.Value) int {
	switch {
	case a.Kind() != b.Kind():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.Kind() == reflect.Interface:
		return compareKeys(a.Elem(), b.Elem())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	}
	return 0
}

// fields visits the fields of a struct that Lua sees, under their Lua names.
func fields(record reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for field, value := range record.Fields() {
			if name := cmp.Or(field.Tag.Get("lua"), field.Name); field.IsExported() && name != "-" && !yield(name, value) {
				return
			}
		}
	}
}
