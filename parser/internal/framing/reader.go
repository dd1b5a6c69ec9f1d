// Package framing splits a saved log into lines, and takes off whatever was wrapped around them.
package framing

import (
	"bufio"
	"bytes"
	"cmp"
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
	lines := &splitter{framer: framer{visit: visit}}
	defer lines.end()
	// Pushing the text through saves two copies of it, which would be a tenth of all the work.
	decoded := text.ToUTF8(lines)
	_, err = io.Copy(decoded, log)
	if errors.Is(err, ErrLongLine) {
		return err
	}
	err = cmp.Or(err, decoded.Close())
	lines.endLine(nil)
	lines.endJSON()
	return err
}

// splitter frames each line of the text that is written to it.
type splitter struct {
	framer
	// begun is the start of a line that has not ended. A long one is gathered in pieces, since growing one
	// slice would take several times its size.
	begun  []byte
	pieces [][]byte
}

func (s *splitter) Write(text []byte) (int, error) {
	rest := text
	for {
		end := bytes.IndexByte(rest, '\n') + 1
		if end == 0 {
			break
		}
		s.endLine(rest[:end])
		rest = rest[end:]
	}
	s.begun = append(s.begun, rest...)
	if len(s.begun) >= bufferSize {
		s.pieces = append(s.pieces, bytes.Clone(s.begun[:bufferSize]))
		s.begun = append(s.begun[:0], s.begun[bufferSize:]...)
	}
	if len(s.pieces) >= MaxLine/bufferSize {
		return 0, ErrLongLine
	}
	return len(text), nil
}

// endLine takes the last part of a line.
func (s *splitter) endLine(line []byte) {
	if len(s.pieces) > 0 {
		line = bytes.Join(append(s.pieces, s.begun, line), nil)
		s.pieces, s.begun = nil, s.begun[:0]
	} else if len(s.begun) > 0 {
		line = append(s.begun, line...)
		s.begun = line[:0]
	}
	if len(line) > 0 {
		s.frame(trimLineEnd(line))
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
