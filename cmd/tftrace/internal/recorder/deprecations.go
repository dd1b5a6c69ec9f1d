package recorder

import (
	"encoding/json"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/recording"
)

// isDeprecation goes by the words, since a warning has no kind: "Argument is deprecated", "Deprecated attribute".
func (d diagnostic) isDeprecation() bool {
	isWarning := d.Severity == tfjson.DiagnosticSeverityWarning
	return isWarning && strings.Contains(strings.ToLower(d.Summary+" "+d.Detail), "deprecat")
}

// recordDeprecations records each once, however many instances its resource has.
func (s *session) recordDeprecations(warnings []diagnostic) {
	recorded := map[recording.Deprecation]bool{}
	for _, warning := range warnings {
		found := recording.Deprecation{
			Summary: s.policy.Deprecation(warning.Summary), Detail: s.policy.Deprecation(warning.Detail),
		}
		if at := warning.Range; at != nil {
			found.File, found.Line = filepath.ToSlash(at.Filename), at.Start.Line
		}
		if data, err := json.Marshal(found); err == nil && !recorded[found] {
			recorded[found] = true
			s.journal.add(recording.Deprecated, recording.FieldData, encode(data))
		}
	}
}
