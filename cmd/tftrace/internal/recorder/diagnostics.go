package recorder

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

type diagnostic struct {
	Severity                 tfjson.DiagnosticSeverity
	Summary, Detail, Address string
	Range                    *tfjson.Range
}

// String leaves out the source snippet and its values, which may be a provider block's.
func (d diagnostic) String() string {
	text := d.Summary
	if d.Address != "" {
		text += ", with " + d.Address
	}
	if d.Range != nil {
		text += fmt.Sprintf(", on %s line %d", d.Range.Filename, d.Range.Start.Line)
	}
	if d.Detail != "" {
		text += ": " + strings.TrimSpace(d.Detail)
	}
	return text
}

// diagnostics are what a plan had to say to the user.
type diagnostics struct {
	errors, warnings []string
	deprecations     []diagnostic
}

// read takes the output of `plan -json`, and records the address of each tagged call.
func (d *diagnostics) read(output io.Reader, j *journal) {
	lines := bufio.NewReaderSize(output, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		var event struct{ Diagnostic *diagnostic }
		mayHaveOne := bytes.Contains(line, []byte(`"diagnostic"`))
		if mayHaveOne && json.Unmarshal(line, &event) == nil && event.Diagnostic != nil {
			d.add(*event.Diagnostic, j)
		}
		if err != nil {
			return
		}
	}
}

func (d *diagnostics) add(found diagnostic, j *journal) {
	id, tagged := parseTag(found.Summary)
	if found.isDeprecation() {
		d.deprecations = append(d.deprecations, found)
	}
	switch {
	case tagged && found.Address != "":
		j.tag(id, found.Address)
	case tagged:
		// A resource whose block is gone gets no address.
	case found.Severity == tfjson.DiagnosticSeverityError:
		d.errors = append(d.errors, found.String())
	case !slices.Contains(d.warnings, found.Summary):
		d.warnings = append(d.warnings, found.Summary)
	}
}
