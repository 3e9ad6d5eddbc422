package ir

// Native holds what the native passes decide about a function.
type Native struct{}

// NativeInstr holds what the native passes decide about an instruction.
type NativeInstr struct{}

// notes returns the decisions in text, for the printer.
func (n *NativeInstr) notes() []string { return nil }

var nativeOpNames = [...]string{""}
