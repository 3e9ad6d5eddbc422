// Package stream buffers a file in both directions, as C's FILE does.
//
// A stream holds either input that was read ahead or output that waits, never
// both: turning around flushes the output, or seeks back over the input. Errors
// do not stick, so a file that has ended can be read again after it grows.
package stream

import (
	"bytes"
	"errors"
	"io"
	"syscall"
)

// BufferSize is the size of a stream's buffer, which it allocates when first used.
const BufferSize = 16 << 10

// Buffering says when output leaves the buffer.
type Buffering int

// The modes, in the order of file:setvbuf's options.
const (
	Unbuffered Buffering = iota
	Full
	Line
)

// Stream is a buffered file or pipe.
type Stream struct {
	// Prompt is flushed before this stream waits for input, if it is line buffered.
	Prompt *Stream

	reader    io.Reader
	writer    io.Writer
	buffering Buffering
	storage   []byte
	input     []byte // unread part of storage
	output    []byte // unwritten start of storage
}

// New returns a stream. A direction that it does not have is nil; if it has both, they are one file.
func New(reader io.Reader, writer io.Writer, buffering Buffering) *Stream {
	return &Stream{reader: reader, writer: writer, buffering: buffering}
}

func (s *Stream) buffer() []byte {
	if s.storage == nil {
		s.storage = make([]byte, BufferSize)
	}
	return s.storage
}

// Peek returns the input that is at hand, and waits for some if there is none. It is empty at the end of the file.
func (s *Stream) Peek() ([]byte, error) {
	if len(s.input) > 0 {
		return s.input, nil
	}
	return s.fill()
}

func (s *Stream) fill() ([]byte, error) {
	if s.reader == nil {
		return nil, syscall.EBADF
	}
	if err := s.Flush(); err != nil {
		return nil, err
	}
	if s.Prompt != nil && s.Prompt.buffering == Line {
		_ = s.Prompt.Flush() // its failure is not this stream's
	}
	count, err := io.ReadAtLeast(s.reader, s.buffer(), 1)
	if s.input = s.storage[:count]; errors.Is(err, io.EOF) {
		err = nil
	}
	return s.input, err
}

// Skip consumes count bytes of what Peek returned.
func (s *Stream) Skip(count int) { s.input = s.input[count:] }

// Write takes all of text, or fails.
func (s *Stream) Write(text []byte) (int, error) {
	if s.writer == nil {
		return 0, syscall.EBADF
	}
	if len(s.input) > 0 || len(text) > BufferSize-len(s.output) {
		if err := s.Flush(); err != nil {
			return 0, err
		}
	}
	if s.buffering == Unbuffered || len(text) > BufferSize || len(s.input) > 0 {
		return s.writer.Write(text)
	}
	s.output = s.buffer()[:len(s.output)+len(text)]
	copy(s.output[len(s.output)-len(text):], text)
	if s.buffering == Line && bytes.IndexByte(text, '\n') >= 0 {
		return len(text), s.Flush()
	}
	return len(text), nil
}

// Flush brings the file in step with the stream. Output that cannot be written
// is dropped, and input that cannot be put back is kept.
func (s *Stream) Flush() (err error) {
	if len(s.input) > 0 {
		if _, failure := s.seekFile(-int64(len(s.input)), io.SeekCurrent); failure == nil {
			s.input = nil
		}
	}
	if len(s.output) > 0 {
		_, err = s.writer.Write(s.output)
		s.output = nil
	}
	return err
}

// FlushOutput is Flush for a stream that has output waiting, and does nothing to any other.
func (s *Stream) FlushOutput() error {
	if len(s.output) == 0 {
		return nil
	}
	return s.Flush()
}

// Seek implements io.Seeker.
func (s *Stream) Seek(offset int64, whence int) (int64, error) {
	if err := s.FlushOutput(); err != nil {
		return 0, err
	}
	unread := int64(len(s.input))
	if whence == io.SeekCurrent {
		if offset >= 0 && offset <= unread { // the input stays of use
			position, err := s.seekFile(0, io.SeekCurrent)
			if err == nil {
				s.Skip(int(offset))
			}
			return position - unread + offset, err
		}
		offset -= unread
	}
	position, err := s.seekFile(offset, whence)
	if err == nil {
		s.input = nil
	}
	return position, err
}

func (s *Stream) seekFile(offset int64, whence int) (int64, error) {
	if seeker, ok := s.reader.(io.Seeker); ok {
		return seeker.Seek(offset, whence)
	}
	if seeker, ok := s.writer.(io.Seeker); ok {
		return seeker.Seek(offset, whence)
	}
	return 0, syscall.ESPIPE
}

// SetBuffering flushes the output and changes the mode.
func (s *Stream) SetBuffering(buffering Buffering) error {
	s.buffering = buffering
	return s.FlushOutput()
}
