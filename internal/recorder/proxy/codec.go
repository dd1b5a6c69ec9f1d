package proxy

import (
	"google.golang.org/grpc/mem"

	"github.com/tftrace/tftrace/internal/recorder/protocol"
)

// rawCodec moves messages without decoding them. The proxy only ever hands it a *protocol.Message.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(message any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(*message.(*protocol.Message))}, nil
}

func (rawCodec) Unmarshal(data mem.BufferSlice, message any) error {
	*message.(*protocol.Message) = data.Materialize()
	return nil
}
