package value

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// maxExponent keeps "1e999999999" from being written out.
const maxExponent = 400

// Num returns the number that a decimal literal spells, exactly.
func Num(literal string) (Value, bool) {
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
		return Value{Kind: Number, Text: strconv.FormatInt(n, 10)}, true
	}
	if len(literal) > 4*maxExponent || strings.Trim(literal, "0123456789+-.eE") != "" {
		return Value{}, false
	}
	if at := strings.IndexAny(literal, "eE"); at >= 0 {
		if exponent, err := strconv.Atoi(literal[at+1:]); err != nil || exponent > maxExponent || exponent < -maxExponent {
			return Value{}, false
		}
	}
	exact, ok := new(big.Rat).SetString(literal)
	if !ok {
		return Value{}, false
	}
	digits, _ := exact.FloatPrec()
	return Value{Kind: Number, Text: exact.FloatString(digits)}, true
}

// FromJSON decodes a JSON text with exact numbers. It fails past MaxDepth or MaxNodes,
// and on a repeated key, whose meaning depends on the reader.
func FromJSON(text []byte) (Value, bool) {
	if len(text) == 0 || bytes.Count(text, []byte(",")) > MaxNodes || !json.Valid(text) {
		return Value{}, false
	}
	return fromJSON(gjson.ParseBytes(text), 0)
}

func fromJSON(node gjson.Result, depth int) (Value, bool) {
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
	ok, isList := true, node.IsArray()
	list, entries := ListOf(), map[string]Value{}
	node.ForEach(func(key, child gjson.Result) bool {
		var item Value
		if item, ok = fromJSON(child, depth+1); isList {
			list.Items = append(list.Items, item)
		} else if _, repeated := entries[key.Str]; repeated {
			ok = false
		} else {
			entries[key.Str] = item
		}
		return ok
	})
	switch {
	case !ok:
		return Value{}, false
	case isList:
		return list, true
	default:
		return MapOf(entries), true
	}
}

// Content returns what a JSON string or a Document holds.
func (v Value) Content() (Value, bool) {
	if v.Kind == Document {
		return v.Items[0], true
	}
	text := strings.TrimSpace(v.Text)
	if v.Kind != String || !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return Value{}, false
	}
	content, ok := FromJSON([]byte(text))
	return asObjects(content), ok
}

// asObjects makes paths within a document read as they do in its own language: a.b, not a["b"].
func asObjects(v Value) Value {
	if v.Kind == Map {
		v.Form = Object
	}
	for i := range v.Items {
		v.Items[i] = asObjects(v.Items[i])
	}
	return v
}

// MarshalJSON writes the value; whatever is not known becomes null.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.Kind {
	case Bool, Number:
		return []byte(v.Text), nil
	case String:
		return json.Marshal(v.Text)
	case List:
		return json.Marshal(append([]Value{}, v.Items...))
	case Map:
		entries := make(map[string]Value, len(v.Keys))
		for i, key := range v.Keys {
			if v.Items[i].Kind != Missing {
				entries[key] = v.Items[i]
			}
		}
		return json.Marshal(entries)
	case Document:
		content, err := json.Marshal(v.Items[0])
		if err != nil {
			return nil, err
		}
		return json.Marshal(string(content))
	default:
		return []byte("null"), nil
	}
}
