package provider

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file reads the few fields of plugin protocols 5 and 6 that a recording needs.
//
// It works on raw protobuf, so that fields added by a later protocol pass through the proxy untouched.

// Message is an encoded protobuf message. Reading stops at the first malformed field.
type Message []byte

type field struct {
	number  protowire.Number
	integer uint64
	content Message
}

func (m Message) fields() iter.Seq[field] {
	return func(yield func(field) bool) {
		for rest := m; len(rest) > 0; {
			number, kind, size := protowire.ConsumeTag(rest)
			if size < 0 {
				return
			}
			rest = rest[size:]
			found := field{number: number}
			switch kind {
			case protowire.VarintType:
				found.integer, size = protowire.ConsumeVarint(rest)
			case protowire.BytesType:
				found.content, size = protowire.ConsumeBytes(rest)
			default:
				size = protowire.ConsumeFieldValue(number, kind, rest)
			}
			if size < 0 || !yield(found) {
				return
			}
			rest = rest[size:]
		}
	}
}

func (m Message) each(number protowire.Number) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		for found := range m.fields() {
			if found.number == number && !yield(found.content) {
				return
			}
		}
	}
}

func (m Message) find(number protowire.Number) field {
	for found := range m.fields() {
		if found.number == number {
			return found
		}
	}
	return field{}
}

func (m Message) child(number protowire.Number) Message { return m.find(number).content }
func (m Message) text(number protowire.Number) string   { return string(m.child(number)) }
func (m Message) flag(number protowire.Number) bool     { return m.find(number).integer != 0 }

func (m Message) withChild(number protowire.Number, content []byte) Message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), content)
}

func (m Message) withInteger(number protowire.Number, integer uint64) Message {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), integer)
}
