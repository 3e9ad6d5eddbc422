package ownership

import (
	"io"

	"github.com/neap-lua/neap/lower/ir"
)

type Report struct{}
type Sites struct{}

func Survey(*ir.Program) *Sites                     { return nil }
func (*Sites) Report(*ir.Program, *Escapes) *Report { return nil }
func (*Report) WriteText(io.Writer)                 {}
