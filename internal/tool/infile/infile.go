// Package infile reads a command's input, up to a limit.
package infile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// The sizes of the blocks in which a stream is read.
const (
	firstBlock   = 64 << 10
	largestBlock = 32 << 20
)

// Read returns all of a file or a stream, and refuses one of more than limit bytes. An endless one
// takes no more memory than that: its blocks are joined only once it has ended.
func Read(in io.Reader, name string, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	size := knownSize(in)
	if size > limit {
		return nil, tooLarge
	}
	var blocks [][]byte
	next := max(size+1, firstBlock) // a byte more than the file has, to meet its end
	for total := int64(0); total <= limit; next = min(2*next, largestBlock) {
		block := make([]byte, min(next, limit+1-total))
		n, err := io.ReadFull(in, block)
		blocks = append(blocks, block[:n])
		total += int64(n)
		switch {
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return join(blocks), nil
		case err != nil:
			return nil, err
		}
	}
	return nil, tooLarge
}

// knownSize returns 0 for a stream.
func knownSize(in io.Reader) int64 {
	file, isFile := in.(fs.File)
	if !isFile {
		return 0
	}
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func join(blocks [][]byte) []byte {
	if len(blocks) == 1 {
		return blocks[0]
	}
	return bytes.Join(blocks, nil)
}
