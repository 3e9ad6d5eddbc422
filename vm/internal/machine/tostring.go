package machine

import (
	"fmt"
	"strconv"
)

// ToString returns what tostring does.
func (t *Thread) ToString(value Value) Value {
	if handler := t.Metamethod(value, EventToString); !handler.IsNil() {
		if value = t.Call1(handler, value); !value.IsString() && !value.IsNumber() {
			t.Errorf("'__tostring' must return a string")
		}
	}
	switch value.Kind() {
	case KindString:
		return value
	case KindNumber:
		return t.Bytes(value.appendNumber(t.state.slimText[:0]))
	case KindNil:
		return t.String("nil")
	case KindBoolean:
		return t.String(strconv.FormatBool(value.Truthy()))
	default:
		kind := value.TypeName()
		if name := t.Metamethod(value, EventName); name.IsString() {
			kind = name.Str()
		}
		return t.String(fmt.Sprintf("%s: 0x%08x", kind, value.Address()))
	}
}
