// Package edit finds the edits to a configuration that make it ask for other values. It writes no file.
package edit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/internal/config"
)

// Edit replaces a range of bytes in one file.
type Edit struct {
	config.Source
	Start, End int
	Text       string
	// MovesReferences is set where it reorders items whose values, and so whose right order, may differ elsewhere.
	MovesReferences bool
	// ReplacesFile is set where the text is the new content of a file that file() reads.
	ReplacesFile bool
	// rank orders what is inserted at one offset, and adds names what it sets: two values for one name cannot
	// both go in.
	rank rank
	adds string
	// names are the arguments or object keys that it inserts, with a line end after each.
	names string
}

// Names returns the arguments or object keys that the edit inserts.
func (e Edit) Names() []string {
	return strings.FieldsFunc(e.names, func(r rune) bool { return r == '\n' })
}

// setting notes on the insertions among the edits which names they set.
func setting(edits []Edit, names ...string) []Edit {
	for i := range edits {
		if edits[i].rank == addsArgument {
			edits[i].names = strings.Join(names, "\n") + "\n"
		}
	}
	return edits
}

func (e Edit) hclRange() hcl.Range {
	return hcl.Range{Filename: e.File, Start: hcl.Pos{Byte: e.Start}, End: hcl.Pos{Byte: e.End}}
}

type rank uint8

const (
	opensBlock rank = iota
	addsArgument
	addsBlock
	closesBlock
)

// ErrConflict is returned for edits that want different things of one place.
var ErrConflict = errors.New("two edits want different things of one place")

// Touches reports whether two edits are the same, or conflict.
func (e Edit) Touches(other Edit) bool {
	sameInsertion := e.Start == other.Start && e.End == other.End && e.rank == other.rank && e.adds == other.adds
	overlap := e.Start < other.End && other.Start < e.End
	return e.File == other.File && (sameInsertion || overlap)
}

// Merge orders edits by file and offset, and keeps one of each that several resources ask for.
func Merge(edits []Edit) ([]Edit, error) {
	merged := slices.Compact(slices.SortedFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End),
			cmp.Compare(a.rank, b.rank), cmp.Compare(a.adds, b.adds), cmp.Compare(a.Text, b.Text),
		)
	}))
	for i := 1; i < len(merged); i++ {
		if merged[i].Touches(merged[i-1]) {
			return nil, ErrConflict
		}
	}
	return merged, nil
}

// Apply returns a file's content with its merged edits made.
func Apply(content []byte, edits []Edit) []byte {
	var edited []byte
	done := 0
	for _, edit := range edits {
		edited = append(append(edited, content[done:edit.Start]...), edit.Text...)
		done = edit.End
	}
	return append(edited, content[done:]...)
}
