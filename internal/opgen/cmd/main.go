// Command cmd writes the files that package opgen generates. Its argument is the module's folder.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/neap-lua/neap/internal/opgen"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: cmd MODULE-FOLDER")
	}
	root := os.Args[1]
	files, err := opgen.Generate(root)
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(filepath.Join(root, path), content, 0o600); err != nil {
			log.Fatal(err)
		}
	}
}
