//go:build !native

package build

import (
	"context"
	"errors"

	"github.com/neap-lua/neap/internal/modules"
	"github.com/neap-lua/neap/internal/toolchain"
)

var errPending = errors.New("build this tool with -tags native")

func translate(context.Context, *modules.Bundle, []string, Options) (*toolchain.Project, error) {
	return nil, errPending
}

func dumpNative(string, Options) (string, error) { return "", errPending }
