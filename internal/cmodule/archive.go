package cmodule

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
)

// An ar archive is this signature, then members that each have a header of text
// fields and are padded to an even size.
const (
	archiveSignature = "!<arch>\n"
	headerSize       = 60
	nameEnd          = 16
	sizeStart        = 48
	sizeEnd          = 58
)

// Members returns the files in an archive, without its tables of symbols and long names.
func Members(archive []byte) ([][]byte, error) {
	rest, ok := bytes.CutPrefix(archive, []byte(archiveSignature))
	if !ok {
		return nil, errors.New("not an archive, as 'ar' makes it")
	}
	damaged := errors.New("the archive is cut short or damaged")
	var members [][]byte
	for len(rest) > 0 {
		if len(rest) < headerSize {
			return nil, damaged
		}
		header, body := string(rest[:headerSize]), rest[headerSize:]
		size, err := strconv.Atoi(strings.TrimSpace(header[sizeStart:sizeEnd]))
		if err != nil || size < 0 || size > len(body) {
			return nil, damaged
		}
		if name := strings.TrimSpace(header[:nameEnd]); name != "/" && name != "//" && name != "/SYM64/" {
			members = append(members, body[:size])
		}
		rest = body[min(size+size%2, len(body)):]
	}
	return members, nil
}
