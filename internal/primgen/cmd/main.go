// Command primgen writes the table of primitives: primgen HEADER OUTPUT.
package main

import (
	"log"
	"os"

	"github.com/neap-lua/neap/internal/primgen"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: primgen HEADER OUTPUT")
	}
	source, err := primgen.Generate(os.Args[1])
	if err == nil {
		err = os.WriteFile(os.Args[2], source, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
