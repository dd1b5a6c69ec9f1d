package tracelog

import (
	"encoding/json"

	"github.com/tftrace/tftrace/internal/recording"
)

// maxDeprecations bounds the warnings that are kept of one plan.
const maxDeprecations = 1000

func (s *stream) recordedDeprecation(r record) {
	var warning recording.Deprecation
	if json.Unmarshal(s.data(r), &warning) != nil {
		s.recording.Damaged = true
	} else if len(s.recording.Deprecations) < maxDeprecations {
		s.recording.Deprecations = append(s.recording.Deprecations, warning)
	}
}
