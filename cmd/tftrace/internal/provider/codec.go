package provider

import "google.golang.org/grpc/mem"

// rawCodec moves messages without decoding them. The proxy only ever hands it a *Message.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(message any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(*message.(*Message))}, nil
}

func (rawCodec) Unmarshal(data mem.BufferSlice, message any) error {
	*message.(*Message) = data.Materialize()
	return nil
}
