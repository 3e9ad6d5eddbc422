package check

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neap-lua/neap/internal/safefile"
)

// Programs returns the files among paths, and the Lua files under the folders among them.
func Programs(paths []string) ([]string, error) {
	var programs []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, safefile.Cause(err))
		}
		if !info.IsDir() {
			programs = append(programs, path)
			continue
		}
		before := len(programs)
		err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return fmt.Errorf("in %s: %w", path, err)
			case name != "." && strings.HasPrefix(entry.Name(), "."):
				if entry.IsDir() {
					return fs.SkipDir
				}
			case !entry.IsDir() && strings.HasSuffix(name, ".lua"):
				programs = append(programs, filepath.Join(path, name))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(programs) == before {
			return nil, fmt.Errorf("there is no .lua file in %s", path)
		}
	}
	slices.Sort(programs)
	return slices.Compact(programs), nil
}

// ExpectedPath returns where a program's expected output is.
func ExpectedPath(program string) string { return strings.TrimSuffix(program, ".lua") + ".out" }
