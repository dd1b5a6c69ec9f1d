package wire

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/tftrace/tftrace/internal/value"
)

// Encode writes a value that Decode read, without the refinements of its unknowns.
func Encode(v value.Value) ([]byte, error) {
	var out bytes.Buffer
	err := encode(msgpack.NewEncoder(&out), v)
	return out.Bytes(), err
}

func encode(e *msgpack.Encoder, v value.Value) error {
	var err error
	if v.Type != "" {
		err = errors.Join(e.EncodeArrayLen(2), e.EncodeBytes([]byte(v.Type)))
	}
	switch v.Kind {
	case value.Unknown:
		return errors.Join(err, e.EncodeExtHeader(0, 1), e.EncodeInt(0))
	case value.Bool:
		return errors.Join(err, e.EncodeBool(v.Text == "true"))
	case value.Number:
		if n, notInteger := strconv.ParseInt(v.Text, 10, 64); notInteger == nil {
			return errors.Join(err, e.EncodeInt(n))
		}
		return errors.Join(err, e.EncodeString(v.Text))
	case value.String:
		return errors.Join(err, e.EncodeString(v.Text))
	case value.List:
		err = errors.Join(err, e.EncodeArrayLen(len(v.Items)))
	case value.Map:
		err = errors.Join(err, e.EncodeMapLen(len(v.Items)))
	default:
		return errors.Join(err, e.EncodeNil())
	}
	for i, item := range v.Items {
		if v.Kind == value.Map {
			err = errors.Join(err, e.EncodeString(v.Keys[i]))
		}
		err = errors.Join(err, encode(e, item))
	}
	return err
}
