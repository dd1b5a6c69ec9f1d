package planfile

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file reads protobuf messages without their generated types, which are private to Terraform and to OpenTofu.

var errDamaged = errors.New("it is a saved plan, but is cut off or damaged")

// maxFields bounds the fields of one message, and so the changes of a plan.
const maxFields = 400_000

// message holds the fields of one protobuf message, each in the order of its occurrences.
type message struct {
	numbers map[protowire.Number]uint64
	parts   map[protowire.Number][][]byte
	// failure is shared by a message and all within it, and is set once any cannot be read.
	failure *error
}

func parseMessage(data []byte, failure *error) message {
	m := message{map[protowire.Number]uint64{}, map[protowire.Number][][]byte{}, failure}
	for count := 0; len(data) > 0; count++ {
		field, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			m.fail(errDamaged)
			break
		}
		if count == maxFields {
			m.fail(errTooManyValues)
			break
		}
		_, _, tagLength := protowire.ConsumeTag(data)
		switch kind {
		case protowire.VarintType:
			m.numbers[field], _ = protowire.ConsumeVarint(data[tagLength:])
		case protowire.BytesType:
			part, _ := protowire.ConsumeBytes(data[tagLength:])
			m.parts[field] = append(m.parts[field], part)
		}
		data = data[length:]
	}
	return m
}

func (m message) fail(err error) {
	if *m.failure == nil {
		*m.failure = err
	}
}

func (m message) has(field protowire.Number) bool { return len(m.parts[field]) > 0 }

// bytes returns a field's last occurrence, which is the one that counts.
func (m message) bytes(field protowire.Number) []byte {
	if parts := m.parts[field]; len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return nil
}

func (m message) text(field protowire.Number) string { return string(m.bytes(field)) }

func (m message) child(field protowire.Number) message {
	return parseMessage(m.bytes(field), m.failure)
}

// each yields the messages of a repeated field, until one cannot be read.
func (m message) each(field protowire.Number) func(yield func(message) bool) {
	return func(yield func(message) bool) {
		for _, part := range m.parts[field] {
			if *m.failure != nil || !yield(parseMessage(part, m.failure)) {
				return
			}
		}
	}
}
