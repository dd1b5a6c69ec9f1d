// Package framing splits a saved log into lines, and takes off whatever was wrapped around them.
package framing

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/tftrace/tftrace/internal/text"
)

// MaxLine bounds one line, after decompression.
const MaxLine = 128 << 20

const bufferSize = 128 << 10

// ErrLongLine is returned for a line past MaxLine.
var ErrLongLine = fmt.Errorf("a line or a plan JSON is longer than the limit of %d MiB", MaxLine>>20)

var gzipMagic = []byte{0x1f, 0x8b}

// Scan calls visit for each line of a log. The Line and its bytes are reused between calls.
// A gzip stream that is cut off gives its lines and io.ErrUnexpectedEOF.
func Scan(log io.Reader, visit func(*Line)) error {
	log, err := decompressed(log)
	if err != nil {
		return err
	}
	lines := bufio.NewReaderSize(text.AsUTF8(log), bufferSize)
	f := framer{visit: visit}
	defer f.end()
	// A long line is gathered in pieces, since growing one slice would take several times its size.
	var pieces [][]byte
	for {
		text, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			pieces = append(pieces, bytes.Clone(text))
			if len(pieces) >= MaxLine/bufferSize {
				return ErrLongLine
			}
			continue
		}
		if len(pieces) > 0 {
			text = bytes.Join(append(pieces, text), nil)
			pieces = nil
		}
		if len(text) > 0 {
			f.frame(trimLineEnd(text))
		}
		if err != nil {
			f.endJSON()
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// decompressed unpacks a gzip stream, and passes any other on as it is.
func decompressed(log io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(log, bufferSize)
	if head, _ := buffered.Peek(len(gzipMagic)); bytes.Equal(head, gzipMagic) {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

func trimLineEnd(text []byte) []byte {
	for len(text) > 0 && (text[len(text)-1] == '\n' || text[len(text)-1] == '\r') {
		text = text[:len(text)-1]
	}
	return text
}
