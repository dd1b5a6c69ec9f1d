package provider

import (
	"context"
	"sync/atomic"

	"google.golang.org/grpc/stats"
)

// connection is one provider instance: core dials anew for each alias, and for each walk.
type connection struct {
	// configured is nil until core sends the provider block.
	configured atomic.Pointer[instance]
}

// instance is a process with the provider block that it was given.
type instance struct {
	*process
	settings []byte
}

type connectionKey struct{}

func connectionOf(ctx context.Context) *connection { return ctx.Value(connectionKey{}).(*connection) }

// connectionTagger puts a connection into the context of each call. gRPC has no other hook for that.
type connectionTagger struct{}

func (connectionTagger) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return context.WithValue(ctx, connectionKey{}, &connection{})
}

func (connectionTagger) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (connectionTagger) HandleConn(context.Context, stats.ConnStats)                     {}
func (connectionTagger) HandleRPC(context.Context, stats.RPCStats)                       {}
