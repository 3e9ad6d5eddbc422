package strftime

import (
	"strings"
	"testing"
	"time"
)

func TestEveryConversion(t *testing.T) {
	const format = "%a %A %b %B %c %C %d %D %e %F %g %G %H %I %j %m %M %p %r %R %S %T %u %U %V %w %W %x %X %y %Y %z %Z %% %Ey %Od"
	// The expected texts are those of the GNU C library.
	for seconds, want := range map[int64]string{
		0:            "Thu Thursday Jan January Thu Jan  1 00:00:00 1970 19 01 01/01/70  1 1970-01-01 70 1970 00 12 001 01 00 AM 12:00:00 AM 00:00 00 00:00:00 4 00 01 4 00 01/01/70 00:00:00 70 1970 +0000 GMT % 70 01",
		1609679109:   "Sun Sunday Jan January Sun Jan  3 13:05:09 2021 20 03 01/03/21  3 2021-01-03 20 2020 13 01 003 01 05 PM 01:05:09 PM 13:05 09 13:05:09 7 01 53 0 00 01/03/21 13:05:09 21 2021 +0000 GMT % 21 03",
		1735603199:   "Mon Monday Dec December Mon Dec 30 23:59:59 2024 20 30 12/30/24 30 2024-12-30 25 2025 23 11 365 12 59 PM 11:59:59 PM 23:59 59 23:59:59 1 52 01 1 53 12/30/24 23:59:59 24 2024 +0000 GMT % 24 30",
		-59011459200: "Fri Friday Jan January Fri Jan  1 00:00:00 100 1 01 01/01/00  1 100-01-01 99 99 00 12 001 01 00 AM 12:00:00 AM 00:00 00 00:00:00 5 00 53 5 00 01/01/00 00:00:00 00 100 +0000 GMT % 00 01",
	} {
		var parts []string
		for _, specifier := range strings.Fields(format) {
			out, length := AppendConversion(nil, specifier[1:], time.Unix(seconds, 0).In(time.FixedZone("GMT", 0)))
			if parts = append(parts, string(out)); length != len(specifier)-1 {
				t.Errorf("%s has the length %d", specifier, length)
			}
		}
		if got := strings.Join(parts, " "); got != want {
			t.Errorf("at %d:\n got %s\nwant %s", seconds, got, want)
		}
	}
}

func TestBadSpecifiers(t *testing.T) {
	for _, specifier := range []string{"", "E", "Ea", "Oz", "q", "5d"} {
		if out, length := AppendConversion(nil, specifier, time.Unix(0, 0)); length != 0 {
			t.Errorf("%%%s gives %q", specifier, out)
		}
	}
}
