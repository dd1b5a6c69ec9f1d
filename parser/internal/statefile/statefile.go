// Package statefile reads a state file of format 4, which Terraform 0.12 and all later versions write.
package statefile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Limits on a state.
const (
	MaxSize    = 128 << 20
	maxObjects = 200_000
)

// ErrEncrypted is the error for a state under OpenTofu's encryption.
var ErrEncrypted = errors.New("it is encrypted")

// State is the objects of a state file. Each is decoded only when it is asked for.
type State struct {
	objects map[evidence.Key]instance
	outputs gjson.Result
	decoder value.JSONDecoder
}

// instance holds the JSON of one object.
type instance struct {
	attributes, sensitive string
	tainted               bool
}

// Object is one resource instance as it is stored.
type Object struct {
	Attributes value.Value
	// Marks are the paths that the file calls sensitive. An older state lacks those that the schema marks.
	Marks   []value.Path
	Tainted bool
}

// IDOf returns the lineage and the serial, which stand in clear in an encrypted state too.
func IDOf(content []byte) evidence.StateID {
	return evidence.StateID{
		Lineage: gjson.GetBytes(content, "lineage").Str, Serial: gjson.GetBytes(content, "serial").Raw,
	}
}

// Parse reads a state. Its errors quote nothing of the file.
func Parse(content []byte) (*State, error) {
	if !json.Valid(content) {
		return nil, errors.New("it is not one whole JSON text")
	}
	top := gjson.ParseBytes(content).Map()
	if top["encrypted_data"].Exists() {
		return nil, ErrEncrypted
	}
	if top["version"].Raw != "4" {
		return nil, errors.New("its format is not 4, the only one that this tftrace reads")
	}
	state := &State{objects: map[evidence.Key]instance{}, outputs: top["outputs"]}
	for _, resource := range top["resources"].ForEach {
		members := resource.Map()
		block := blockAddress(members)
		for _, stored := range members["instances"].ForEach {
			state.add(block, stored)
			if len(state.objects) > maxObjects {
				return nil, fmt.Errorf("it holds more than the limit of %d objects", maxObjects)
			}
		}
	}
	return state, nil
}

func blockAddress(resource map[string]gjson.Result) address.Instance {
	local := resource["type"].Str + "." + resource["name"].Str
	if resource["mode"].Str == "data" {
		local = "data." + local
	}
	return address.Instance(strings.TrimPrefix(resource["module"].Str+"."+local, "."))
}

func (s *State) add(block address.Instance, stored gjson.Result) {
	key, found := evidence.Key{Address: block}, instance{}
	for name, member := range stored.ForEach {
		switch {
		case name.Str == "index_key" && member.Type == gjson.String:
			key.Address = block.WithKey(member.Str)
		case name.Str == "index_key" && member.Type == gjson.Number:
			key.Address = block.WithIndex(int(member.Int()))
		case name.Str == "status":
			found.tainted = member.Str == "tainted"
		case name.Str == "deposed":
			key.Deposed = member.Str
		case name.Str == "attributes" && member.IsObject():
			found.attributes = member.Raw
		case name.Str == "sensitive_attributes" && member.Get("0").Exists():
			found.sensitive = member.Raw
		}
	}
	// An object that was last written by 0.11 has only attributes_flat, which takes a schema to read.
	if found.attributes != "" {
		s.objects[key] = found
	}
}

// Keys returns those of all objects, ordered by address.
func (s *State) Keys() []evidence.Key {
	return slices.SortedFunc(maps.Keys(s.objects), func(a, b evidence.Key) int {
		return cmp.Or(address.Compare(a.Address, b.Address), cmp.Compare(a.Deposed, b.Deposed))
	})
}

// Object returns what is stored under a key. Its Attributes are absent if nothing is.
func (s *State) Object(key evidence.Key) Object {
	stored, found := s.objects[key]
	if !found {
		return Object{}
	}
	attributes := s.decoder.Decode(gjson.Parse(stored.attributes))
	if strings.Contains(stored.attributes, `"type"`) {
		attributes = unwrapFields(attributes)
	}
	return Object{Attributes: attributes, Marks: markedPaths(gjson.Parse(stored.sensitive)), Tainted: stored.tainted}
}

// unwrapFields takes the wrapping off each attribute of a dynamic type: {"value": 1, "type": "number"} becomes 1.
func unwrapFields(container value.Value) value.Value {
	return container.MapItems(func(_ int, item value.Value) value.Value {
		if container.Kind != value.Map || !slices.Equal(item.Keys(), []string{"type", "value"}) {
			return unwrapFields(item)
		}
		written, _ := item.Field("type").MarshalJSON()
		if _, err := ctyjson.UnmarshalType(written); err != nil {
			return unwrapFields(item)
		}
		return item.Field("value").WithType(string(written))
	})
}

// markedPaths reads [[{"type": "get_attr", "value": "tags"}, {"type": "index", "value": {"value": "a", …}}]].
func markedPaths(list gjson.Result) []value.Path {
	var paths []value.Path
	for _, steps := range list.ForEach {
		var path value.Path
		for _, step := range steps.ForEach {
			selector := step.Get("value")
			kind := value.Attribute
			if selector.IsObject() {
				selector, kind = selector.Get("value"), value.Key
			}
			if selector.Type == gjson.String {
				path = append(path, value.Step{Kind: kind, Name: selector.Str})
			} else if index := int(selector.Int()); selector.Type == gjson.Number && index >= 0 {
				path = append(path, value.Step{Kind: value.Index, Index: index})
			} else {
				break // a set's element has no index, so the whole set is marked
			}
		}
		paths = append(paths, path)
	}
	return paths
}

// Secrets returns the values that the state marks sensitive, in any object or output.
func (s *State) Secrets() []string {
	var secrets []string
	for key, stored := range s.objects {
		if stored.sensitive == "" {
			continue
		}
		object := s.Object(key)
		for _, path := range object.Marks {
			secrets = append(secrets, object.Attributes.At(path).Scalars()...)
		}
	}
	for _, output := range s.outputs.ForEach {
		if output.Get("sensitive").Bool() {
			secrets = append(secrets, s.decoder.Decode(output.Get("value")).Scalars()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(secrets)))
}
