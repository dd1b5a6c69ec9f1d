package value

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// JSONDecoder decodes parts of a JSON text that is known to be valid. One decoder for many values saves memory:
// each list is made at its final size, and a map shares its keys with the one before it where they are the same.
type JSONDecoder struct {
	// keys and items hold the entries of the containers that are open.
	keys  []string
	items []Value
	// lastKeys are those of the latest map at each depth.
	lastKeys [][]string
}

// Decode is FromJSON for such a part. What it cannot decode is absent.
func (d *JSONDecoder) Decode(node gjson.Result) Value {
	// Each value takes at least two bytes, so only a long text needs counting.
	tooMany := len(node.Raw) > MaxNodes && strings.Count(node.Raw, ",") > MaxNodes
	if !node.Exists() || tooMany {
		return Value{}
	}
	v, _ := d.decode(node, 0)
	return v
}

func (d *JSONDecoder) decode(node gjson.Result, depth int) (Value, bool) {
	switch node.Type {
	case gjson.Null:
		return Of(Null), true
	case gjson.True, gjson.False:
		return Boolean(node.Bool()), true
	case gjson.Number:
		return Num(node.Raw)
	case gjson.String:
		return Str(node.Str), true
	}
	if depth >= MaxDepth {
		return Value{}, false
	}
	firstKey, firstItem := len(d.keys), len(d.items)
	defer func() { d.keys, d.items = d.keys[:firstKey], d.items[:firstItem] }()
	isList := node.IsArray()
	for key, child := range node.ForEach {
		item, ok := d.decode(child, depth+1)
		if !ok {
			return Value{}, false
		}
		d.items = append(d.items, item)
		if !isList {
			d.keys = append(d.keys, key.Str)
		}
	}
	items := append([]Value(nil), d.items[firstItem:]...)
	if isList {
		return ListOf(items...), true
	}
	return d.mapFrom(d.keys[firstKey:], items, depth)
}

func (d *JSONDecoder) mapFrom(keys []string, items []Value, depth int) (Value, bool) {
	for len(d.lastKeys) <= depth {
		d.lastKeys = append(d.lastKeys, nil)
	}
	if len(keys) > 0 && slices.Equal(keys, d.lastKeys[depth]) {
		return Value{Kind: Map, Keys: d.lastKeys[depth], Items: slices.Clip(items)}, true
	}
	v, ok := MapFrom(append([]string(nil), keys...), items)
	d.lastKeys[depth] = v.Keys
	return v, ok
}
