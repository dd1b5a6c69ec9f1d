package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// This file reads and writes the msgpack form of the plugin protocol's values, without a schema.

// MaxMsgpackSize is the largest encoded value that is read.
const MaxMsgpackSize = 64 << 20

// ErrLimit is returned for a value past MaxMsgpackSize, MaxDepth or MaxNodes.
var ErrLimit = errors.New("value is too large or too deeply nested")

var errTrailingBytes = errors.New("bytes follow the value")

// FromMsgpack reads exactly one value. It also returns how many nodes that took.
func FromMsgpack(data []byte) (Value, int, error) {
	if len(data) > MaxMsgpackSize {
		return Value{}, 0, ErrLimit
	}
	d := msgpackDecoder{source: bytes.NewReader(data), Decoder: msgpack.GetDecoder()}
	defer msgpack.PutDecoder(d.Decoder)
	d.Reset(d.source)
	v, err := d.value(0)
	if err == nil && d.source.Len() > 0 {
		err = errTrailingBytes
	}
	if err != nil {
		return Value{}, 0, err
	}
	return v, d.nodes, nil
}

type msgpackDecoder struct {
	*msgpack.Decoder
	source *bytes.Reader
	nodes  int
	// reserved counts the items that were allocated before they were read.
	reserved int
}

func (d *msgpackDecoder) value(depth int) (Value, error) {
	d.nodes++
	if depth > MaxDepth || d.nodes > MaxNodes {
		return Value{}, ErrLimit
	}
	code, err := d.PeekCode()
	switch {
	case err != nil:
		return Value{}, err
	case code == msgpcode.Nil:
		return Of(Null), d.DecodeNil()
	case code == msgpcode.True, code == msgpcode.False:
		truth, err := d.DecodeBool()
		return Boolean(truth), err
	case msgpcode.IsString(code):
		text, err := d.text()
		return stringOrNumber(text), err
	case msgpcode.IsExt(code):
		return Of(Unknown), d.skipRefinements()
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		return d.list(depth)
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		return d.entries(depth)
	default:
		text, err := d.number(code)
		return Value{Kind: Number, Text: text}, err
	}
}

func (d *msgpackDecoder) number(code byte) (string, error) {
	switch code {
	case msgpcode.Float, msgpcode.Double:
		n, err := d.DecodeFloat64()
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return "", fmt.Errorf("%v is no number that a state can hold", n)
		}
		// The shortest form is the one in Terraform's JSON. Adding zero turns -0 into 0.
		return strconv.FormatFloat(n+0, 'f', -1, 64), err
	case msgpcode.Uint64:
		n, err := d.DecodeUint64()
		return strconv.FormatUint(n, 10), err
	default:
		n, err := d.DecodeInt64()
		return strconv.FormatInt(n, 10), err
	}
}

// stringOrNumber flags the strings that could be a number too precise for int64 or float64.
func stringOrNumber(text string) Value {
	v := Str(text)
	if TravelsAsString(text) {
		v.Form = MaybeNumber
	}
	return v
}

// TravelsAsString reports whether a text is a number that msgpack may hold as a string.
func TravelsAsString(text string) bool {
	if text == "" || strings.IndexByte("-0123456789", text[0]) < 0 {
		return false
	}
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return false
	}
	n, ok := Num(text)
	return ok && n.Text == text
}

// plausible refuses a length that the rest of the input cannot hold, before anything is allocated.
func (d *msgpackDecoder) plausible(length int, err error) (int, error) {
	if err == nil && (length < 0 || length > d.source.Len()) {
		err = io.ErrUnexpectedEOF
	}
	return length, err
}

func (d *msgpackDecoder) text() (string, error) {
	length, err := d.plausible(d.DecodeBytesLen())
	if err != nil {
		return "", err
	}
	text := make([]byte, length)
	err = d.ReadFull(text)
	return string(text), err
}

func (d *msgpackDecoder) skipRefinements() error {
	_, length, err := d.DecodeExtHeader()
	_, err = d.plausible(length, err)
	if err == nil {
		_, err = d.source.Seek(int64(length), io.SeekCurrent)
	}
	return err
}

func (d *msgpackDecoder) list(depth int) (Value, error) {
	length, err := d.plausible(d.DecodeArrayLen())
	if err != nil {
		return Value{}, err
	}
	if code, _ := d.PeekCode(); length == 2 && msgpcode.IsBin(code) {
		return d.dynamic(depth)
	}
	items := slices.Grow([]Value(nil), d.room(length))
	for range length {
		item, err := d.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		items = append(items, item)
	}
	return ListOf(items...), nil
}

// dynamic reads a [type, value] pair.
func (d *msgpackDecoder) dynamic(depth int) (Value, error) {
	jsonType, err := d.text()
	if err != nil {
		return Value{}, err
	}
	v, err := d.value(depth + 1)
	if v.Form == MaybeNumber {
		v.Form = Unstated
		if jsonType == `"number"` {
			v.Kind = Number
		}
	}
	return v.WithType(jsonType), err
}

func (d *msgpackDecoder) entries(depth int) (Value, error) {
	length, err := d.plausible(d.DecodeMapLen())
	if err != nil {
		return Value{}, err
	}
	room := d.room(length)
	keys, items := make([]string, 0, room), make([]Value, 0, room)
	for range length {
		key, err := d.text()
		if err != nil {
			return Value{}, err
		}
		item, err := d.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		keys, items = append(keys, key), append(items, item)
	}
	entries, distinct := MapFrom(keys, items)
	if !distinct {
		return Value{}, errors.New("a key is repeated")
	}
	return entries, nil
}

// room says how many items to allocate for a container. Its length is only a claim,
// so all the containers of a value together get no more than MaxNodes.
func (d *msgpackDecoder) room(length int) int {
	granted := min(length, MaxNodes-d.reserved)
	d.reserved += granted
	return granted
}
