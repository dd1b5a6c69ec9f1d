package text

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// This file turns files as users save them into UTF-8.

// AsUTF8 honours a byte-order mark, and so reads the UTF-16 that PowerShell writes.
func AsUTF8(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ToUTF8 does the same for what is written to it. Close writes the rest.
func ToUTF8(w io.Writer) io.WriteCloser {
	return transform.NewWriter(w, unicode.BOMOverride(transform.Nop))
}

// ReadFile returns a whole file, which may be a pipe, and refuses one of more than limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(AsUTF8(file), limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	return text, err
}
