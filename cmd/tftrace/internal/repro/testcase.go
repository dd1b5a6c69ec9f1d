package repro

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// testCase is the configuration and the state of the one resource. Each step of the work makes a new one from the last.
type testCase struct {
	config value.Value
	// state is the object in the state file, which schemaVersion is the version of.
	state         value.Value
	schemaVersion int64
	private       privateData
	// defaultTags are the tags that the provider block adds, where the diff needs some.
	defaultTags value.Value
	// marks is set only for an update of nothing but sensitivity marks.
	marks markChange
}

// values returns the address of each value that may hold the user's strings, by the name that the user reads.
func (s *testCase) values() []namedValue {
	return []namedValue{
		{"", &s.config}, {"", &s.state}, {"default_tags", &s.defaultTags}, {"private", &s.private.entries},
	}
}

type namedValue struct {
	// label is empty for the resource's own attributes.
	label string
	value *value.Value
}

// markChange names the attributes whose marks differ, without any index or key: rule.cidr.
type markChange struct{ gained, lost []string }

func (m markChange) exists() bool { return len(m.gained)+len(m.lost) > 0 }

// touches reports whether a changing mark lies on the path, above it or below it.
func (m markChange) touches(path value.Path) bool {
	return slices.ContainsFunc(slices.Concat(m.gained, m.lost), func(name string) bool {
		top, _, _ := strings.Cut(name, ".")
		return top == path.Top()
	})
}

// privateData is a provider's private bytes, decoded so that they are anonymised like any other value.
type privateData struct {
	entries value.Value
	// inBase64 is set for the plugin framework's form, whose entries are JSON texts in base64. SDKv2 writes plain JSON.
	inBase64 bool
}

// decodePrivate leaves out bytes of any other form, in which no name or secret could be found.
func decodePrivate(data []byte) privateData {
	entries, isJSON := value.FromJSON(data)
	if !isJSON || entries.Kind != value.Map {
		return privateData{}
	}
	inBase64 := true
	decoded := entries.MapItems(func(_ int, entry value.Value) value.Value {
		content, err := base64.StdEncoding.DecodeString(entry.Text)
		inBase64 = inBase64 && err == nil && json.Valid(content)
		return value.Str(string(content))
	})
	if inBase64 {
		return privateData{decoded, true}
	}
	return privateData{entries: entries}
}

func (p privateData) bytes() []byte {
	if !p.entries.Present() {
		return nil
	}
	if p.inBase64 {
		p.entries = p.entries.MapItems(func(_ int, entry value.Value) value.Value {
			return value.Str(base64.StdEncoding.EncodeToString([]byte(entry.Text)))
		})
	}
	data, _ := p.entries.MarshalJSON() // it never fails
	return data
}

// storedJSON writes an object as a state file holds it.
func storedJSON(object value.Value) []byte {
	data, _ := withTypesWritten(object).MarshalJSON() // it never fails
	return data
}

// withTypesWritten puts its type beside each dynamically typed value. The type is read off the value, whose keys may
// have changed.
func withTypesWritten(v value.Value) value.Value {
	if v.Type() == "" || v.Kind == value.Null {
		return v.MapItems(func(_ int, item value.Value) value.Value { return withTypesWritten(item) })
	}
	encoded, _ := literalType(v).MarshalJSON() // only capsule types cannot be written
	written, _ := value.FromJSON(encoded)
	return value.MapOf(map[string]value.Value{"type": written, "value": v})
}
