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

// DumpPlaces lists where a logged folder may be now, likeliest first.
func DumpPlaces(logged, logDir string) []string {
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

// maxNodes bounds the values that one Folder hands out, at about 100 bytes each.
const maxNodes = 6_000_000

// DumpFolder reads dump files, and counts those that it could not use.
type DumpFolder struct {
	Dir                     string
	Missing, Torn, TooLarge int
	nodes, bytes            int
}

// Holds reports whether the folder has the file.
func (f *DumpFolder) Holds(name tracelog.DumpName) bool {
	_, found := f.size(name)
	return found
}

// size does not follow links: one could lead to any file.
func (f *DumpFolder) size(name tracelog.DumpName) (int64, bool) {
	info, err := os.Lstat(filepath.Join(f.Dir, string(name)))
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}

// Read returns a file's value, or an absent one.
func (f *DumpFolder) Read(name tracelog.DumpName) value.Value {
	size, found := f.size(name)
	if !found {
		f.Missing++
		return value.Value{}
	}
	if size > value.MaxMsgpackSize || f.spent() {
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

// maxBytes bounds the encoded size of all that one Folder hands out.
const maxBytes = 512 << 20

func (f *DumpFolder) spent() bool { return f.nodes > maxNodes || f.bytes > maxBytes }

// Decode returns the value of a file's or a record's bytes, or an absent one.
func (f *DumpFolder) Decode(data []byte, isJSON bool) value.Value {
	if f.spent() {
		f.TooLarge++
		return value.Value{}
	}
	f.bytes += len(data)
	if isJSON {
		v, ok := value.FromJSON(data)
		f.nodes += v.Nodes()
		if !ok {
			f.Torn++
			return value.Value{}
		}
		return v
	}
	v, nodes, err := value.FromMsgpack(data)
	f.nodes += nodes
	if errors.Is(err, value.ErrLimit) {
		f.TooLarge++
	} else if err != nil {
		f.Torn++
	}
	return v
}
