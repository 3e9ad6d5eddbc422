package frontend

import (
	"bytes"
	"errors"
)

// The reasons why a file's content is not source code that can be read.
var (
	ErrUTF16       = errors.New("the file is encoded as UTF-16; save it as UTF-8")
	ErrPrecompiled = errors.New("the file is precompiled Lua bytecode; Neap needs its source code")
)

// StripFileHeader returns the source code in a file's content: what follows a
// UTF-8 byte order mark and a first line that starts with '#'. That line's break
// stays, so that line numbers hold. The errors do not name the file.
func StripFileHeader(content []byte) ([]byte, error) {
	if isUTF16(content) {
		return nil, ErrUTF16
	}
	source := bytes.TrimPrefix(content, []byte("\xef\xbb\xbf"))
	if bytes.HasPrefix(source, []byte("#")) {
		end := bytes.IndexByte(source, '\n')
		if end < 0 {
			end = len(source)
		}
		source = source[end:]
	}
	if bytes.HasPrefix(bytes.TrimPrefix(source, []byte("\n")), []byte("\x1bL")) {
		return nil, ErrPrecompiled
	}
	return source, nil
}

// isUTF16 looks for a byte order mark, or for two ASCII characters padded with zeros.
func isUTF16(content []byte) bool {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		return true
	}
	if len(content) < 4 {
		return false
	}
	evenZero, oddZero := content[0]|content[2] == 0, content[1]|content[3] == 0
	return evenZero != oddZero
}
