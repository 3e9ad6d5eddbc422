package build

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/neap-lua/neap/internal/toolchain"
)

// linkedFeature is the function that the template defines.
const linkedFeature = "rt_feature_linked_modules"

//go:embed linked.c.tmpl
var linkedTemplate string

// linkedModules returns the C that makes the openers of --link known to require.
func linkedModules(openers []string) (toolchain.File, error) {
	var text strings.Builder
	err := template.Must(template.New("").Parse(linkedTemplate)).Execute(&text, openers)
	return toolchain.File{Name: "linked-modules.c", Text: text.String()}, err
}
