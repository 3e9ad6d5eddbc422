package check

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/neap-lua/neap/internal/console"
	"github.com/neap-lua/neap/internal/safefile"
)

func countFailed(results []*Result) int {
	failed := 0
	for _, result := range results {
		if !result.Passed {
			failed++
		}
	}
	return failed
}

// Details returns all of a result's problems as text.
func (r *Result) Details() string {
	var text strings.Builder
	for _, problem := range r.Problems {
		text.WriteString(strings.ReplaceAll(problem.String(), "\n", "\n    ") + "\n")
	}
	return text.String()
}

func writeText(output *console.Console, result *Result) {
	verdict, remark := output.Paint(console.Green, "ok  "), ""
	if !result.Passed {
		verdict = output.Paint(console.Red, "FAIL")
	} else if result.Status != 0 {
		remark = fmt.Sprintf(", exit status %d in every mode", result.Status)
	}
	output.Printf("%s %s (%.1f s%s)\n", verdict, result.Program, result.Seconds, remark)
	if result.Passed && result.Error != "" {
		output.Printf("     %s\n", result.Error)
	}
	for line := range strings.Lines(result.Details()) {
		output.Printf("     %s", line)
	}
}

func writeJSON(output io.Writer, results []*Result) error {
	failed := countFailed(results)
	encoder := json.NewEncoder(output)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Passed   int       `json:"passed"`
		Failed   int       `json:"failed"`
		Programs []*Result `json:"programs"`
	}{len(results) - failed, failed, results})
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func writeJUnit(path string, results []*Result) error {
	suite := junitSuite{Name: "neap check", Tests: len(results), Failures: countFailed(results)}
	for _, result := range results {
		entry := junitCase{Name: filepath.Base(result.Program), Class: filepath.Dir(result.Program), Seconds: fmt.Sprintf("%.3f", result.Seconds)}
		if !result.Passed {
			entry.Failure = &junitFailure{Message: result.Problems[0].Mode + ": " + result.Problems[0].Summary, Text: result.Details()}
		}
		suite.Cases = append(suite.Cases, entry)
	}
	encoded, err := xml.MarshalIndent(suite, "", "  ")
	if err != nil {
		return err
	}
	return safefile.Write(path, []byte(xml.Header+string(encoded)+"\n"), 0o666)
}
