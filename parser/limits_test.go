package parser_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/tftrace/tftrace/parser"
)

// numbered gives a line again and again, each time with the next number. A negative count never ends.
type numbered struct {
	format string
	count  int
	rest   []byte
}

func (n *numbered) Read(buffer []byte) (int, error) {
	for ; len(n.rest) < len(buffer) && n.count != 0; n.count-- {
		n.rest = fmt.Appendf(n.rest, n.format, n.count)
	}
	if len(n.rest) == 0 {
		return 0, io.EOF
	}
	copied := copy(buffer, n.rest)
	n.rest = n.rest[copied:]
	return copied, nil
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const action = "2026-03-01T10:00:00.000Z [TRACE] writeChange: recorded Update change for a_b.c[%d]\n"
	for log, cause := range map[*numbered]string{
		{format: action, count: 50_001}:                        "limit of 50000 changes",
		{format: action, count: -1}:                            "limit of 256 MiB",
		{format: "  # a_b.c[%d] will be created\n", count: -1}: "limit of 256 MiB",
	} {
		_, err := parser.Parse(parser.Options{}, parser.Log{Reader: log})
		refuses(t, err, cause)
	}
}
