package check

import (
	"io"
	"sync"
)

// Input gives each run the whole of one stream. It reads no further than some run
// has asked for, so the stream need not end.
type Input struct {
	reading sync.Mutex // held while source is read, which may be for ever
	source  io.Reader

	mutex  sync.Mutex
	blocks [][]byte
}

// NewInput returns an Input that replays source.
func NewInput(source io.Reader) *Input { return &Input{source: source} }

func (in *Input) copyTo(pipe io.WriteCloser) {
	defer func() { _ = pipe.Close() }() // the run may have ended and closed it
	for index := 0; ; index++ {
		block := in.block(index)
		if block == nil {
			return
		}
		if _, err := pipe.Write(block); err != nil {
			return
		}
	}
}

// block returns nil at the end of the stream.
func (in *Input) block(index int) []byte {
	if block, ok := in.stored(index); ok {
		return block
	}
	in.reading.Lock()
	defer in.reading.Unlock()
	if block, ok := in.stored(index); ok {
		return block
	}
	buffer := make([]byte, 32<<10)
	var block []byte
	if count, _ := io.ReadAtLeast(in.source, buffer, 1); count > 0 {
		block = buffer[:count]
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.blocks = append(in.blocks, block)
	return block
}

func (in *Input) stored(index int) ([]byte, bool) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if index < len(in.blocks) {
		return in.blocks[index], true
	}
	return nil, false
}
