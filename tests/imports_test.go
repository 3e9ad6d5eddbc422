package tests

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/neap-lua/neap/"

// layer is a part of the pipeline. A package belongs to the layer with the longest
// folder that holds it, and may import its own layer and all that those below reach.
type layer struct {
	folders []string
	below   []string
}

var layers = map[string]layer{
	"support":   {folders: []string{"internal/number", "internal/slab", "internal/diagnostic", "internal/libm", "internal/golden", "internal/safefile", "internal/console", "internal/cache", "lualib"}},
	"frontend":  {[]string{"frontend"}, []string{"support"}},
	"ir":        {[]string{"lower/ir"}, []string{"support"}},
	"lower":     {[]string{"lower"}, []string{"frontend", "ir"}},
	"bytecode":  {[]string{"codegen/bytecode"}, []string{"lower"}},
	"vm":        {[]string{"vm"}, []string{"bytecode"}},
	"primitive": {[]string{"lower/primitive"}, []string{"lower"}},
	"analyses":  {[]string{"lower/guess", "lower/ssa"}, []string{"primitive"}},
	"optimise":  {[]string{"lower/optimise"}, []string{"analyses"}},
	"speculate": {[]string{"lower/speculate"}, []string{"analyses"}},
	"ownership": {[]string{"ownership"}, []string{"optimise", "speculate"}},
	"cgen":      {[]string{"codegen/cgen"}, []string{"ownership"}},
	"runtime":   {folders: []string{"runtime-c"}},
	"tools":     {[]string{"internal"}, []string{"cgen", "runtime", "vm"}},
	"commands":  {[]string{"cmd", "tests", "examples"}, []string{"tools"}},
}

func layerOf(folder string) string {
	found, longest := "", 0
	for name, layer := range layers {
		for _, root := range layer.folders {
			if strings.HasPrefix(folder+"/", root+"/") && len(root) > longest {
				found, longest = name, len(root)
			}
		}
	}
	return found
}

func reaches(from, to string) bool {
	return from == to || slices.ContainsFunc(layers[from].below, func(below string) bool { return reaches(below, to) })
}

// The VM is a check on the native back end only while neither can reach the other.
func TestLayersKeepTheBackEndsApart(t *testing.T) {
	for _, pair := range [][2]string{{"vm", "lower/optimise"}, {"vm", "lower/primitive"}, {"vm", "ownership"}, {"codegen/cgen", "vm"}, {"frontend", "lower/ir"}} {
		if reaches(layerOf(pair[0]), layerOf(pair[1])) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}

func TestImportsFollowThePipeline(t *testing.T) {
	checked := 0
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || path == ".." {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata" {
			return fs.SkipDir
		}
		importer := strings.TrimPrefix(filepath.ToSlash(path), "../")
		found, _ := build.ImportDir(path, 0) // a folder without Go files imports nothing
		for _, imported := range found.Imports {
			if imported, ours := strings.CutPrefix(imported, modulePath); ours {
				checked++
				if from, to := layerOf(importer), layerOf(imported); from == "" || !reaches(from, to) {
					t.Errorf("%s (layer %q) imports %s (layer %q)", importer, from, imported, to)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
