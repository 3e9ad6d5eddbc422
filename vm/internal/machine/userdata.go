package machine

import "unsafe"

// Userdata is a value of the host.
type Userdata struct {
	Data      any
	Values    []Value // Lua's user values
	metatable *Table
	header
}

// NewUserdata returns a userdata with a number of user values.
func (t *Thread) NewUserdata(data any, values int) *Userdata {
	userdata := &Userdata{Data: data, Values: make([]Value, values)}
	t.Charge(userdata.size())
	return userdata
}

func (u *Userdata) size() int { return int(unsafe.Sizeof(*u)) + len(u.Values)*valueSize }

// Value returns the userdata as a value.
func (u *Userdata) Value() Value { return reference(unsafe.Pointer(u), userdataTag) }
