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

// Num returns the number of a decimal literal, exactly.
func Num(literal string) (Value, bool) {
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
		return Value{Kind: Number, Text: strconv.FormatInt(n, 10)}, true
	}
	if len(literal) > 4*maxExponent || strings.Trim(literal, "0123456789+-.eE") != "" {
		return Value{}, false
	}
	if at := strings.IndexAny(literal, "eE"); at >= 0 {
		exponent, err := strconv.Atoi(literal[at+1:])
		if err != nil || exponent > maxExponent || exponent < -maxExponent {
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
	return new(JSONDecoder).decode(gjson.ParseBytes(text), 0)
}

// MarshalJSON writes the value; whatever is not known becomes null.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

// appendJSON does not leave containers to encoding/json, which would scan their text again at each level.
func (v Value) appendJSON(out []byte) []byte {
	switch v.Kind {
	case Bool, Number:
		return append(out, v.Text...)
	case String:
		return appendString(out, v.Text)
	case List:
		out = append(out, '[')
		for _, item := range v.Items() {
			out = append(item.appendJSON(out), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case Map:
		out = append(out, '{')
		for i, key := range v.Keys() {
			if v.Items()[i].Kind != Missing {
				out = append(appendString(out, key), ':')
				out = append(v.Items()[i].appendJSON(out), ',')
			}
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case Document:
		return appendString(out, string(v.Items()[0].appendJSON(nil)))
	default:
		return append(out, "null"...)
	}
}

func appendString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // every string can be written
	return append(out, quoted...)
}
