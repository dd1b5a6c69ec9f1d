package repro

import (
	"testing"

	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/value/valuetest"
)

func TestShrinkKeepsOnlyWhatIsNeededOrRequired(t *testing.T) {
	whole := valuetest.FromJSON(t, `{"id": "i", "name": "n", "note": "x", "tags": {"a": "1", "b": "2"},
		"rule": [{"port": 1, "cidr": "c"}], "mount": [{"path": "p"}]}`)
	schema := guessSchema(whole)
	schema.Attributes["name"].Required = true
	schema.Attributes["tags"] = testSchema.Attributes["tags"]
	s := testCase{config: conform(schema, whole), state: conform(schema, whole), private: decodePrivate([]byte(`{"a":1}`))}
	s = shrink(s, schema, func(s testCase) (testCase, bool) {
		port := s.config.At(value.Path{{Name: "rule"}, {Kind: value.Index}, {Name: "port"}})
		return s, port.Scalar() && s.state.Field("tags").Field("b").Scalar()
	})
	const want = `{"id":"i","mount":[],"name":"n","note":null,"rule":[{"cidr":null,"port":1}],"tags":{"b":"2"}}`
	if got := string(storedJSON(s.state)); got != want || s.private.bytes() != nil {
		t.Errorf("got %s, with the private bytes %q", got, s.private.bytes())
	}
}

func TestProposedStatePairsTheElementsOfASetByTheirArguments(t *testing.T) {
	prior := valuetest.FromJSON(t, `{"disk": [{"size": 1, "uid": "one"}, {"size": 2, "uid": "two"}]}`)
	schema := guessSchema(prior)
	schema.NestedBlocks["disk"].NestingMode = "set"
	schema.NestedBlocks["disk"].Block.Attributes["uid"].Computed = true
	config := conform(schema, valuetest.FromJSON(t, `{"disk": [{"size": 2}, {"size": 3}]}`))
	const want = `{"disk":[{"size":2,"uid":"two"},{"size":3,"uid":null}]}`
	if got := string(storedJSON(proposed(schema, conform(schema, prior), config))); got != want {
		t.Errorf("got %s", got)
	}
}
