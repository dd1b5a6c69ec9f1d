package tracelog

import (
	"encoding/json"

	"github.com/tftrace/tftrace/internal/recording"
)

// This file reads the records of `tftrace plan --base`. The plans were compared as separate logs, so each of their
// recordings counts as a file.

func (s *stream) recordedBasePlan(r record) {
	s.files++
	s.recording.OfBase, s.recording.ComparisonID = true, string(s.data(r))
}

func (s *stream) recordedComparison(r record) {
	s.files++
	s.recording.Comparison = &recording.Comparison{}
	if json.Unmarshal(s.data(r), s.recording.Comparison) != nil {
		s.recording.Damaged = true
	}
}
