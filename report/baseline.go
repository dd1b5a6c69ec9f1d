package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file reads and writes baseline files.

// Baseline is the noise that a team already knows. The zero Baseline is empty.
type Baseline struct{ entries []document.BaselineEntry }

const (
	// baselineFormat must grow with any change to what a digest covers, and every earlier format must still be read.
	baselineFormat = 1
	maxBaseline    = 64 << 20
)

type baselineHeader struct {
	Format int `json:"tftrace_baseline"`
}

type baselineFile struct {
	baselineHeader
	Changes []document.BaselineEntry `json:"changes"`
}

var changingActions = []evidence.Action{
	evidence.Create, evidence.Update, evidence.Replace, evidence.Delete, evidence.Read, evidence.Forget,
}

var (
	conflictMarker = regexp.MustCompile(`(?m)^(?:<<<<<<<|=======|>>>>>>>)`)
	sha256Text     = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// ReadBaseline reads what Report.WriteBaseline wrote, in this release or an earlier one. An empty input is an empty
// baseline.
func ReadBaseline(r io.Reader) (*Baseline, error) {
	content, err := io.ReadAll(io.LimitReader(text.AsUTF8(r), maxBaseline+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) > maxBaseline:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxBaseline>>20)
	case len(bytes.TrimSpace(content)) == 0:
		return &Baseline{}, nil
	}
	if at := conflictMarker.FindIndex(content); at != nil {
		return nil, fmt.Errorf("line %d holds a merge conflict; keep either side, then update the baseline",
			lineAt(content, at[0]))
	}
	if err := checkBaselineFormat(content); err != nil {
		return nil, err
	}
	var file baselineFile
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	for i, entry := range file.Changes {
		namesChange := entry.Address != "" && slices.Contains(changingActions, entry.Action)
		if !namesChange || len(entry.Attributes) == 0 || slices.ContainsFunc(entry.Attributes, lacksDigest) {
			return nil, fmt.Errorf("entry %d lacks a valid address, action or digest; "+
				"delete it, then update the baseline", i+1)
		}
	}
	return &Baseline{sortedEntries(file.Changes)}, nil
}

func lacksDigest(attribute document.BaselineAttribute) bool {
	return !sha256Text.MatchString(attribute.Digest)
}

// checkBaselineFormat quotes nothing, since a file that was named by mistake may hold secrets.
func checkBaselineFormat(content []byte) error {
	var header baselineHeader
	err := json.Unmarshal(content, &header)
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		return fmt.Errorf("it is no baseline, or a damaged one: line %d is not valid JSON",
			lineAt(content, int(syntax.Offset)-1))
	}
	switch {
	case err != nil || header.Format < 1:
		return errors.New(`it is no baseline: it has no "tftrace_baseline" number`)
	case header.Format > baselineFormat:
		return fmt.Errorf("it has format %d, and this tftrace reads up to format %d; upgrade tftrace", header.Format,
			baselineFormat)
	default:
		return nil
	}
}

func lineAt(content []byte, offset int) int {
	return 1 + bytes.Count(content[:max(offset, 0)], []byte("\n"))
}

// WriteBaseline writes the baseline that Options.UpdateBaseline asked for. It holds no known secret, and no digest of
// one. It fails for a report that is not Complete.
func (r *Report) WriteBaseline(w io.Writer) error {
	switch {
	case !r.Complete():
		return errors.New("the plan failed or is cut off")
	case r.document.Baseline == nil:
		return errors.New("the report was built without UpdateBaseline")
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(baselineFile{baselineHeader{baselineFormat}, r.document.Baseline})
}

// sortedEntries also drops the doubles that a merge may leave. Its result is never nil.
func sortedEntries(entries []document.BaselineEntry) []document.BaselineEntry {
	sorted := append([]document.BaselineEntry{}, entries...)
	for _, entry := range sorted {
		slices.SortFunc(entry.Attributes, compareAttributes)
	}
	slices.SortStableFunc(sorted, compareEntries)
	return slices.CompactFunc(sorted, sameEntry)
}

func sameEntry(a, b document.BaselineEntry) bool { return compareEntries(a, b) == 0 }

func compareEntries(a, b document.BaselineEntry) int {
	return cmp.Or(
		cmp.Compare(a.Unit, b.Unit), address.Compare(a.Address, b.Address), cmp.Compare(a.Action, b.Action),
		slices.CompareFunc(a.Attributes, b.Attributes, compareAttributes),
	)
}

func compareAttributes(a, b document.BaselineAttribute) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Digest, b.Digest))
}
