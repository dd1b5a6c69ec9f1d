package value

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// JSONDecoder decodes parts of a JSON text that is known to be valid. One decoder for many values saves memory:
// each list is made at its final size, and a map shares its keys with a recent one that has the same.
type JSONDecoder struct {
	// Detach makes each string a copy, so that a few values do not keep a long text in memory.
	Detach bool
	// keys and items hold the entries of the containers that are open.
	keys  []string
	items []Value
	// recentKeys are those of the latest maps.
	recentKeys [][]string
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
		if d.Detach {
			return Str(strings.Clone(node.Str)), true
		}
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
	return d.MapFrom(d.keys[firstKey:], items)
}

// maxRecentKeys bounds the lists of keys that are looked through for each map.
const maxRecentKeys = 16

// MapFrom is as the function of that name, but does not take over the keys.
func (d *JSONDecoder) MapFrom(keys []string, items []Value) (Value, bool) {
	if len(keys) == 0 {
		return MapFrom(nil, items)
	}
	for _, recent := range slices.Backward(d.recentKeys) {
		if slices.Equal(keys, recent) {
			return Of(Map).WithEntries(recent, slices.Clip(items)), true
		}
	}
	own := slices.Clone(keys)
	for i := 0; d.Detach && i < len(own); i++ {
		own[i] = strings.Clone(own[i])
	}
	v, ok := MapFrom(own, items)
	if len(d.recentKeys) == maxRecentKeys {
		d.recentKeys = slices.Delete(d.recentKeys, 0, 1)
	}
	d.recentKeys = append(d.recentKeys, v.Keys())
	return v, ok
}
