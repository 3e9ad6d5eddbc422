package tests

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/neap-lua/neap/tests/suite"
)

// The tool must need nothing from the checkout that it was built in, and another module must be
// able to import the VM.
func TestToolWorksWithoutItsSources(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "valgrind", "tar", "bash")
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	f := newFolder(t, map[string]string{"work/hello.lua": hello}).
		with("CHECKOUT="+checkout, "PLATFORM="+runtime.GOOS+"/"+runtime.GOARCH, "CGO_ENABLED=0")
	f.shell(`top=$PWD; mkdir clone unpacked; cp -r "$CHECKOUT"/* "$CHECKOUT/.ci" clone; cd clone; rm -rf dist
		GOBIN=$top/installed go install -trimpath ./cmd/neap
		bash .ci/release 1.2.3 "$PLATFORM"
		tar -xzf dist/*.tar.gz -C ../unpacked --strip-components=1
		cp -r examples/go-service ../service; cp go.sum ../service; cd ../service
		go mod init example.com/service
		go mod edit -require github.com/neap-lua/neap@v0.0.0 -replace github.com/neap-lua/neap=../clone
		go build -trimpath -mod=mod
		cd ..; rm -r clone`).exits(0)
	f.shell("unpacked/neap --version; ls unpacked").exits(0).mentions("neap 1.2.3 ", "LICENSE", "README.md", "docs", "examples")
	for _, tool := range []string{"../installed/neap", "../unpacked/neap"} {
		f.shell("cd work; neap="+tool+"; $neap run hello.lua; $neap build hello.lua; ./hello; $neap check hello.lua").
			exits(0).mentions("hello\nhello\nok ", "1 passed, 0 failed")
	}
}
