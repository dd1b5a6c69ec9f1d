package calls

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// This file finds and reads the files that TF_LOG_SDK_PROTO_DATA_DIR makes providers write.

// DumpDirCandidates lists where a logged directory may be now, likeliest first.
func DumpDirCandidates(logged, logDir string) []string {
	logged = filepath.FromSlash(strings.ReplaceAll(logged, `\`, "/"))
	places := []string{filepath.Join(logDir, filepath.Base(logged)), filepath.Base(logged)}
	// Opening a network path would contact whichever host the log names.
	if separator := string(filepath.Separator); strings.HasPrefix(logged, separator+separator) {
		return places
	}
	if !filepath.IsAbs(logged) {
		places = append(places, filepath.Join(logDir, logged))
	}
	return append(places, logged)
}

// maxNodes bounds the values that one DumpDir hands out, at about 100 bytes each.
const maxNodes = 6_000_000

// DumpDir reads dump files, and counts those that it could not use.
type DumpDir struct {
	Dir                        string
	Missing, Corrupt, TooLarge int
	nodes, bytes               int
}

// Holds reports whether the directory has the file.
func (f *DumpDir) Holds(name tracelog.DumpName) bool {
	_, found := f.size(name)
	return found
}

// size does not follow links: one could lead to any file.
func (f *DumpDir) size(name tracelog.DumpName) (int64, bool) {
	info, err := os.Lstat(filepath.Join(f.Dir, string(name)))
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}

// Read returns a file's value, or an absent one.
func (f *DumpDir) Read(name tracelog.DumpName) value.Value {
	size, found := f.size(name)
	if !found {
		f.Missing++
		return value.Value{}
	}
	if size > value.MaxMsgpackSize || f.overLimit() {
		f.TooLarge++
		return value.Value{}
	}
	data := make([]byte, size)
	file, err := os.Open(filepath.Join(f.Dir, string(name)))
	if err == nil {
		defer file.Close()
		_, err = io.ReadFull(file, data)
	}
	if err != nil {
		f.Missing++
		return value.Value{}
	}
	return f.Decode(data, strings.HasSuffix(string(name), ".json"))
}

// maxBytes bounds the encoded size of all that one DumpDir hands out.
const maxBytes = 512 << 20

func (f *DumpDir) overLimit() bool { return f.nodes > maxNodes || f.bytes > maxBytes }

// Decode returns the value of a file's or a record's bytes, or an absent one.
func (f *DumpDir) Decode(data []byte, isJSON bool) value.Value {
	if f.overLimit() {
		f.TooLarge++
		return value.Value{}
	}
	f.bytes += len(data)
	if isJSON {
		v, ok := value.FromJSON(data)
		f.nodes += v.Nodes()
		if !ok {
			f.Corrupt++
			return value.Value{}
		}
		return v
	}
	v, nodes, err := value.FromMsgpack(data)
	f.nodes += nodes
	if errors.Is(err, value.ErrLimit) {
		f.TooLarge++
	} else if err != nil {
		f.Corrupt++
	}
	return v
}
