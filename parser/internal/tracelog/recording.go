package tracelog

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// maxRecorded bounds the values that recordings hold, which unlike dump files stay in memory.
const maxRecorded = 768 << 20

// Recording is what the recorder added to a log, beside the calls.
type Recording struct {
	Platform  string
	Providers []evidence.Provider
	Schemas   map[SchemaKey]*value.Schema
	// SchemaVersions and ProviderSchemas are empty in format 1.
	SchemaVersions    map[SchemaKey]int64
	ProviderSchemas   map[address.Provider]*value.Schema
	Plan              []byte
	Notices, Failures []string
	// Apply is set, from format 3 on, if the plan was applied under `tftrace run`.
	Apply        *RecordedApply
	Deprecations []recording.Deprecation
	// Comparison is set for the work tree's plan under --base. OfBase is set for the revision's, which have its ID.
	Comparison   *recording.Comparison
	OfBase       bool
	ComparisonID string
	// Ended is set by the last record, and Damaged by one that cannot be decoded.
	Ended, Damaged bool
}

// SchemaKey names a schema. Two providers may each have a resource type of one name.
type SchemaKey struct {
	Provider address.Provider
	Type     string
}

func (s *stream) recordingStarts(r record) {
	s.refuseBareReturns(r)
	version, err := strconv.Atoi(r.Field(recording.FieldFormat))
	if err != nil {
		s.refusal = fmt.Errorf("the recording names no format version, so it is damaged")
	} else if version > recording.Version {
		s.refusal = fmt.Errorf("the recording has format version %d, and this tftrace reads up to version %d: "+
			"install a newer tftrace", version, recording.Version)
	}
	s.recording = &Recording{
		Platform: r.Field(recording.FieldPlatform), Schemas: map[SchemaKey]*value.Schema{},
		SchemaVersions: map[SchemaKey]int64{}, ProviderSchemas: map[address.Provider]*value.Schema{},
	}
	s.run, s.pending = nil, nil
	// One file may hold the recordings of several units, one after another.
	s.unit = cmp.Or(string(s.data(r)), r.Unit)
}

// recorded skips a record that stands outside a recording, as when the head of one was cut away.
func recorded(read func(*stream, record)) func(*stream, record) {
	return func(s *stream, r record) {
		if s.recording != nil {
			read(s, r)
		}
	}
}

func (s *stream) data(r record) []byte {
	data, err := base64.StdEncoding.DecodeString(r.Field(recording.FieldData))
	s.recorded += len(data)
	if s.recorded > maxRecorded {
		s.refusal = fmt.Errorf("the recordings hold more than the limit of %d MiB of values: "+
			"record fewer resources with -target", maxRecorded>>20)
	}
	if err != nil {
		s.recording.Damaged = true
		return nil
	}
	return data
}

func (s *stream) recordedProvider(r record) {
	s.recording.Providers = append(s.recording.Providers, evidence.Provider{
		Address: address.Provider(r.Field(recording.FieldAddress)),
		Ran:     r.Field(recording.FieldVersion),
		Locked:  r.Field(recording.FieldLocked),
	})
}

func (s *stream) recordedSchema(r record) {
	block := &value.Schema{}
	if json.Unmarshal(s.data(r), block) != nil {
		s.recording.Damaged = true
		return
	}
	key := SchemaKey{Provider: address.Provider(r.Field(recording.FieldAddress)), Type: r.Field(recording.FieldType)}
	s.recording.Schemas[key] = block
	if version, err := strconv.ParseInt(r.Field(recording.FieldSchemaVersion), 10, 64); err == nil {
		s.recording.SchemaVersions[key] = version
	}
}

func (s *stream) recordedProviderSchema(r record) {
	block := &value.Schema{}
	if json.Unmarshal(s.data(r), block) != nil {
		s.recording.Damaged = true
		return
	}
	s.recording.ProviderSchemas[address.Provider(r.Field(recording.FieldAddress))] = block
}

func (s *stream) recordedCall(r record) {
	at := func(field string) framing.Millis {
		micros, _ := strconv.ParseInt(r.Field(field), 10, 64)
		return framing.Millis(micros / 1000)
	}
	s.current().addCall(&Call{
		ID: r.Field(recording.FieldCall), RPC: recording.RPC(r.Field(recording.FieldRPC)),
		Type:  r.Field(recording.FieldType),
		Began: at(recording.FieldBegan), Ended: at(recording.FieldEnded),
		Provider: address.Provider(r.Field(recording.FieldAddress)), Settings: r.Field(recording.FieldSettings),
	})
}

func (s *stream) recordedValue(r record) {
	if call := s.current().byRequest[r.Field(recording.FieldCall)]; call != nil {
		call.Parts = append(call.Parts, Part{Name: recording.Part(r.Field(recording.FieldName)), Data: s.data(r)})
	}
}

func (s *stream) recordedTag(r record) {
	if call := s.current().byRequest[r.Field(recording.FieldCall)]; call != nil {
		call.Tag = address.Instance(s.data(r))
	}
}

func (s *stream) recordedPlan(r record) { s.recording.Plan = append(s.recording.Plan, s.data(r)...) }

func (s *stream) recordedNotice(r record) {
	s.recording.Notices = addError(s.recording.Notices, string(s.data(r)))
}

func (s *stream) recordedFailure(r record) {
	s.recording.Failures = addError(s.recording.Failures, string(s.data(r)))
	// A plan that cannot even parse its flags logs no command.
	s.current().Command = "plan"
}

func (s *stream) recordingEnds(r record) {
	s.recording.Ended = true
	s.recording = nil
	if s.unit != r.Unit {
		s.unit, s.run = r.Unit, nil
	}
}
