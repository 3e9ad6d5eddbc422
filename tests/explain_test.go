package tests

import (
	"encoding/json"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/neap-lua/neap/ownership/fates"
	"github.com/neap-lua/neap/tests/suite"
)

func fatesFolder(t *testing.T) *folder {
	t.Helper()
	return newFolder(t, map[string]string{"fates.lua": readFile(t, "testdata/fates.lua")})
}

func TestExplainGivesEachFate(t *testing.T) {
	t.Parallel()
	f := fatesFolder(t)
	explained := f.neap("explain", "--json", "fates.lua").exits(0)
	var report fates.Report
	if err := json.Unmarshal([]byte(explained.stdout), &report); err != nil {
		explained.fatalf("%v", err)
	}
	var verdicts []string
	for _, item := range report.Modules[0].Items {
		verdicts = append(verdicts, item.Title()+": "+item.Verdict())
	}
	for _, want := range []string{
		"closure counter: no allocation", "variable count: no allocation", "closure: stack", "variable comparisons: stack",
		"variable hits: heap, escapes", "table entry: heap, escapes", "table point: no allocation", "table words: heap",
	} {
		if !slices.Contains(verdicts, want) {
			t.Errorf("want %q among %q", want, verdicts)
		}
	}
	f.neap("explain", "fates.lua").exits(0).mentions(`
  20 |   local hits = 0
     |         ^ variable hits: heap, escapes; closures share a counted cell
     |             why, line 21: it is captured by hit
     |             why, line 22: it is stored in a table
     |             freed, line 21: handed to the context of hit
`)
	f.neap("explain", "-O0", "fates.lua").exits(0).mentions("^ closure: heap; it captures comparisons\n", "escape analysis is switched off")
}

// visitor uses the page, then replaces it with what a person would have seen.
const visitor = `<script>
const seen = () => ({
  Panel: document.querySelector("aside").innerText,
  Marked: [...document.querySelectorAll(".line.why")].map(line => line.dataset.number).join(),
});
const button = text => [...document.querySelectorAll("[role=button]")].find(b => b.textContent === text);
const colours = new Set([...document.querySelectorAll("main [role=button]")].map(b => getComputedStyle(b).backgroundColor));
const Source = [...document.querySelectorAll(".line")].map(line => line.textContent + "\n").join("");
button("hits").click();
const Clicked = seen();
button("comparisons").dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
const result = {Source, Clicked, Typed: seen(), Colours: colours.size, Fetched: performance.getEntriesByType("resource").length};
document.documentElement.innerHTML = "<output></output>";
document.querySelector("output").textContent = JSON.stringify(result);
</script>`

func TestExplainPageInABrowser(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "chromium")
	f := fatesFolder(t)
	f.write("page.html", f.neap("explain", "--html", "fates.lua").exits(0).stdout+visitor)
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(f.path, "profile"),
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium has no other way to start as root
	}
	browsed := f.run("chromium", append(flags, "--dump-dom", "file://"+filepath.Join(f.path, "page.html"))...).exits(0)
	output := regexp.MustCompile(`<output>(.*)</output>`).FindStringSubmatch(browsed.stdout)
	var got struct {
		Source           string
		Clicked, Typed   struct{ Panel, Marked string }
		Colours, Fetched int
	}
	if output == nil || json.Unmarshal([]byte(html.UnescapeString(output[1])), &got) != nil {
		browsed.fatalf("the page's script failed")
	}
	if got.Source != f.read("fates.lua") || got.Colours != 4 || got.Fetched != 0 {
		t.Errorf("want the source as it is, in 4 colours and with nothing fetched; got %+v", got)
	}
	for _, want := range []string{"variable hits", "line 21: it is captured by hit", "Freed", "C for line 20", "rt_new_cell("} {
		if !strings.Contains(got.Clicked.Panel, want) || got.Clicked.Marked != "21,22" {
			t.Errorf("want %q, and lines 21 and 22 marked; got %+v", want, got.Clicked)
		}
	}
	if !strings.HasPrefix(got.Typed.Panel, "variable comparisons") || strings.Contains(got.Typed.Panel, "hits") || got.Typed.Marked != "" {
		t.Errorf("the second choice shows %+v", got.Typed)
	}
}
