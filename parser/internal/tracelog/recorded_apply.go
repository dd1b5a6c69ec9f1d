package tracelog

import (
	"encoding/json"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/recording"
)

// RecordedApply is what came of the user's apply of a recorded plan.
type RecordedApply struct {
	Succeeded, Confirmed bool
	// Objects has the JSON of each object that the plan changed, as the state held it afterwards.
	Objects map[address.Instance][]byte
}

func (s *stream) recordedApply(r record) {
	s.recording.Apply = &RecordedApply{
		Succeeded: r.Field(recording.FieldStatus) == "0", Confirmed: r.Field(recording.FieldConfirmed) == "true",
		Objects: map[address.Instance][]byte{},
	}
}

func (s *stream) recordedObject(r record) {
	var object recording.AppliedObject
	if json.Unmarshal(s.data(r), &object) != nil || s.recording.Apply == nil {
		s.recording.Damaged = true
		return
	}
	s.recording.Apply.Objects[address.Instance(object.Address)] = object.Attributes
}
