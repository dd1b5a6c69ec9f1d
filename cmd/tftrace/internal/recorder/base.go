package recorder

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
)

// Comparison is what `tftrace plan --base` saves.
type Comparison struct {
	// WorkTree is the recording of the user's own plan, and Warnings are what the comparison adds to its report.
	WorkTree []byte
	Warnings []string
	// Base is nil if the revision could not be compared. Otherwise Revision holds the recordings of its plans.
	Base     *evidence.Base
	Revision [][]byte
}

// OfUnit returns the recordings with the name of a unit.
func (c Comparison) OfUnit(unit string) Comparison {
	named := func(recorded []byte) []byte {
		end := bytes.IndexByte(recorded, '\n') + 1
		return append([]byte(withUnit(string(recorded[:end]), unit)), recorded[end:]...)
	}
	c.WorkTree, c.Revision = named(c.WorkTree), slices.Clone(c.Revision)
	for i, plan := range c.Revision {
		c.Revision[i] = named(plan)
	}
	return c
}

// Write writes all the recordings as one.
func (c Comparison) Write(out io.Writer) error {
	var added []record
	for _, warning := range c.Warnings {
		added = append(added, record{recording.Notice, []byte(warning)})
	}
	if c.Base == nil {
		return writeWith(out, c.WorkTree, added...)
	}
	saved := recording.Comparison{
		ID: rand.Text(), Ref: c.Base.Ref, Plans: len(c.Revision),
		Rewritten: objectsOf(c.Base.Rewritten), Unverified: objectsOf(c.Base.Unverified),
	}
	for _, plan := range c.Revision {
		if err := writeWith(out, plan, record{recording.BasePlan, []byte(saved.ID)}); err != nil {
			return err
		}
	}
	data, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	return writeWith(out, c.WorkTree, append(added, record{recording.Base, data})...)
}

func objectsOf(keys map[evidence.Key]bool) []recording.ObjectKey {
	objects := []recording.ObjectKey{}
	for key := range keys {
		objects = append(objects, recording.ObjectKey{Address: string(key.Address), Deposed: key.Deposed})
	}
	slices.SortFunc(objects, func(a, b recording.ObjectKey) int { return strings.Compare(a.Address, b.Address) })
	return objects
}

type record struct {
	message string
	data    []byte
}

// writeWith writes a recording with more records after its first line.
func writeWith(out io.Writer, recorded []byte, added ...record) error {
	end := bytes.IndexByte(recorded, '\n') + 1
	head := bytes.NewBuffer(slices.Clone(recorded[:end]))
	logger := hclog.New(&hclog.LoggerOptions{Name: recording.Logger, Output: head})
	for _, r := range added {
		logger.Info(r.message, recording.FieldData, encode(r.data))
	}
	_, err := io.Copy(out, io.MultiReader(head, bytes.NewReader(recorded[end:])))
	return err
}
