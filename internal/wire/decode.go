// Package wire reads and writes the msgpack form of the plugin protocol's values, without a schema.
package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/tftrace/tftrace/internal/value"
)

// MaxSize is the largest encoded value that is read.
const MaxSize = 64 << 20

// ErrLimit is returned for a value past MaxSize, value.MaxDepth or value.MaxNodes.
var ErrLimit = errors.New("value is too large or too deeply nested")

var errTorn = errors.New("bytes follow the value")

// Decode reads exactly one value. It also returns how many nodes that took.
func Decode(data []byte) (value.Value, int, error) {
	if len(data) > MaxSize {
		return value.Value{}, 0, ErrLimit
	}
	d := decoder{source: bytes.NewReader(data), Decoder: msgpack.GetDecoder()}
	defer msgpack.PutDecoder(d.Decoder)
	d.Reset(d.source)
	v, err := d.value(0)
	if err == nil && d.source.Len() > 0 {
		err = errTorn
	}
	if err != nil {
		return value.Value{}, 0, err
	}
	return v, d.nodes, nil
}

type decoder struct {
	*msgpack.Decoder
	source *bytes.Reader
	nodes  int
	// reserved counts the items that were allocated before they were read.
	reserved int
}

func (d *decoder) value(depth int) (value.Value, error) {
	if d.nodes++; depth > value.MaxDepth || d.nodes > value.MaxNodes {
		return value.Value{}, ErrLimit
	}
	code, err := d.PeekCode()
	switch {
	case err != nil:
		return value.Value{}, err
	case code == msgpcode.Nil:
		return value.Of(value.Null), d.DecodeNil()
	case code == msgpcode.True, code == msgpcode.False:
		truth, err := d.DecodeBool()
		return value.Boolean(truth), err
	case msgpcode.IsString(code):
		text, err := d.text()
		return stringOrNumber(text), err
	case msgpcode.IsExt(code):
		return value.Of(value.Unknown), d.skipRefinements()
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		return d.list(depth)
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		return d.entries(depth)
	default:
		text, err := d.number(code)
		return value.Value{Kind: value.Number, Text: text}, err
	}
}

func (d *decoder) number(code byte) (string, error) {
	switch code {
	case msgpcode.Float, msgpcode.Double:
		n, err := d.DecodeFloat64()
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return "", fmt.Errorf("%v is no number that a state can hold", n)
		}
		// The shortest spelling is the one in Terraform's JSON. Adding zero turns -0 into 0.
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
func stringOrNumber(text string) value.Value {
	v := value.Str(text)
	if text == "" || text[0] != '-' && (text[0] < '0' || text[0] > '9') {
		return v
	}
	if _, err := strconv.ParseInt(text, 10, 64); err != nil {
		if n, ok := value.Num(text); ok && n.Text == text {
			v.Form = value.MaybeNumber
		}
	}
	return v
}

// plausible refuses a length that the rest of the input cannot hold, before anything is allocated.
func (d *decoder) plausible(length int, err error) (int, error) {
	if err == nil && (length < 0 || length > d.source.Len()) {
		err = io.ErrUnexpectedEOF
	}
	return length, err
}

func (d *decoder) text() (string, error) {
	length, err := d.plausible(d.DecodeBytesLen())
	if err != nil {
		return "", err
	}
	text := make([]byte, length)
	err = d.ReadFull(text)
	return string(text), err
}

func (d *decoder) skipRefinements() error {
	_, length, err := d.DecodeExtHeader()
	if _, err = d.plausible(length, err); err == nil {
		_, err = d.source.Seek(int64(length), io.SeekCurrent)
	}
	return err
}

func (d *decoder) list(depth int) (value.Value, error) {
	length, err := d.plausible(d.DecodeArrayLen())
	if err != nil {
		return value.Value{}, err
	}
	if code, _ := d.PeekCode(); length == 2 && msgpcode.IsBin(code) {
		return d.dynamic(depth)
	}
	list := value.ListOf(slices.Grow([]value.Value(nil), d.room(length))...)
	for range length {
		item, err := d.value(depth + 1)
		if err != nil {
			return value.Value{}, err
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

// dynamic reads a [type, value] pair.
func (d *decoder) dynamic(depth int) (value.Value, error) {
	jsonType, err := d.text()
	if err != nil {
		return value.Value{}, err
	}
	v, err := d.value(depth + 1)
	if v.Form == value.MaybeNumber {
		if v.Form = value.Unstated; jsonType == `"number"` {
			v.Kind = value.Number
		}
	}
	v.Type = jsonType
	return v, err
}

func (d *decoder) entries(depth int) (value.Value, error) {
	length, err := d.plausible(d.DecodeMapLen())
	if err != nil {
		return value.Value{}, err
	}
	room := d.room(length)
	keys, items := make([]string, 0, room), make([]value.Value, 0, room)
	for range length {
		key, err := d.text()
		if err != nil {
			return value.Value{}, err
		}
		item, err := d.value(depth + 1)
		if err != nil {
			return value.Value{}, err
		}
		keys, items = append(keys, key), append(items, item)
	}
	entries, distinct := value.MapFrom(keys, items)
	if !distinct {
		return value.Value{}, errors.New("a key is repeated")
	}
	return entries, nil
}

// room says how many items to allocate for a container. Its length is only a claim,
// so all the containers of a value together get no more than MaxNodes.
func (d *decoder) room(length int) int {
	granted := min(length, value.MaxNodes-d.reserved)
	d.reserved += granted
	return granted
}
