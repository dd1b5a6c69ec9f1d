package value

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
)

// ToMsgpack writes a value that FromMsgpack read, without the refinements of its unknowns.
func ToMsgpack(v Value) ([]byte, error) {
	var out bytes.Buffer
	err := encodeMsgpack(msgpack.NewEncoder(&out), v)
	return out.Bytes(), err
}

func encodeMsgpack(e *msgpack.Encoder, v Value) error {
	var err error
	if v.Type() != "" {
		err = errors.Join(e.EncodeArrayLen(2), e.EncodeBytes([]byte(v.Type())))
	}
	switch v.Kind {
	case Unknown:
		return errors.Join(err, e.EncodeExtHeader(0, 1), e.EncodeInt(0))
	case Bool:
		return errors.Join(err, e.EncodeBool(v.Text == "true"))
	case Number:
		if n, notInteger := strconv.ParseInt(v.Text, 10, 64); notInteger == nil {
			return errors.Join(err, e.EncodeInt(n))
		}
		return errors.Join(err, e.EncodeString(v.Text))
	case String:
		return errors.Join(err, e.EncodeString(v.Text))
	case List:
		err = errors.Join(err, e.EncodeArrayLen(len(v.Items())))
	case Map:
		err = errors.Join(err, e.EncodeMapLen(len(v.Items())))
	default:
		return errors.Join(err, e.EncodeNil())
	}
	for i, item := range v.Items() {
		if v.Kind == Map {
			err = errors.Join(err, e.EncodeString(v.Keys()[i]))
		}
		err = errors.Join(err, encodeMsgpack(e, item))
	}
	return err
}
