// Package provider stands between Terraform and one provider, and shows an observer the calls that plan a resource.
package provider

import (
	"context"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tftrace/tftrace/internal/recording"
)

// window is fixed, which spares both legs the pings by which gRPC would size it.
const window = 16 << 20

// workers is how many goroutines keep their grown stacks between calls. More are started when all are busy.
const workers = 16

// Exchange is a call that the provider answered.
type Exchange struct {
	Call
	Schemas      Schemas
	Began, Ended time.Time
}

// Ask puts a call to the provider.
type Ask func() (Message, error)

// ProxyConfig says which provider to run, and how.
type ProxyConfig struct {
	Executable, Dir string
	// Env stands for Terraform's environment until Terraform connects, and shows what a wrapper has made of it.
	Env []string
	// AdaptEnv turns Terraform's environment into the provider's.
	AdaptEnv func([]string) []string
	// SocketDir must be private, since the sockets have no TLS. Name tells proxies apart within it.
	SocketDir, Name string
	// Log gets the provider's log, one whole record a write.
	Log io.Writer
	// UnfilteredLog, if set, also gets the lines that may hold credentials.
	UnfilteredLog hclog.SinkAdapter
	// Observe returns the response that core is to get. It is called from many goroutines.
	Observe func(Exchange) Message
	// Read, if set, answers each read of a resource or a data source, with or without asking the provider.
	Read func(Call, Ask) (Message, error)
	// Relocator, if set along with Read, turns the paths in each read that reaches the provider.
	Relocator Relocator
}

// Proxy serves one provider.
type Proxy struct {
	config   ProxyConfig
	version  Protocol
	listener net.Listener
	server   *grpc.Server
	pool     *pool
	// envUnknown is set when the environment of a process that connected could not be read.
	envUnknown atomic.Bool
}

// StartProxy runs the provider, to learn its protocol version, and begins to listen.
func StartProxy(config ProxyConfig) (*Proxy, error) {
	processes := &pool{config: config, env: config.AdaptEnv(config.Env)}
	first, err := processes.unconfigured()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", filepath.Join(config.SocketDir, config.Name))
	if err != nil {
		processes.close()
		return nil, err
	}
	p := &Proxy{
		config: config, version: Protocol(first.client.NegotiatedVersion()), listener: listener, pool: processes,
	}
	p.server = grpc.NewServer(
		grpc.UnknownServiceHandler(p.handle), grpc.ForceServerCodecV2(rawCodec{}),
		grpc.StatsHandler(connectionTagger{}),
		grpc.MaxRecvMsgSize(math.MaxInt32), grpc.NumStreamWorkers(workers),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
	)
	// Serve ends when Close stops the server; any other failure reaches the user as core's own error.
	go func() { _ = p.server.Serve(hookedListener{listener, p.adoptEnv}) }()
	return p, nil
}

// hookedListener shows each connection to onAccept before it is served.
type hookedListener struct {
	net.Listener
	onAccept func(*net.UnixConn)
}

func (g hookedListener) Accept() (net.Conn, error) {
	conn, err := g.Listener.Accept()
	if err == nil {
		g.onAccept(conn.(*net.UnixConn))
	}
	return conn, err
}

// adoptEnv takes the environment from the Terraform that has connected. A provider that Terraform starts inherits it,
// with whatever a wrapper such as aws-vault has added on the way.
func (p *Proxy) adoptEnv(conn *net.UnixConn) {
	env, err := peerEnv(conn)
	if err != nil || len(env) == 0 {
		p.envUnknown.Store(true)
		return
	}
	p.pool.useEnv(p.config.AdaptEnv(env))
}

// EnvUnknown reports whether the provider ran in ProxyConfig.Env because Terraform's own environment could not be read.
func (p *Proxy) EnvUnknown() bool { return p.envUnknown.Load() }

// Reattach is one entry of TF_REATTACH_PROVIDERS.
type Reattach struct {
	Protocol        string
	ProtocolVersion Protocol
	Pid             int
	// Test keeps Terraform from killing Pid when it is done.
	Test bool
	Addr struct{ Network, String string }
}

// Reattach returns what Terraform needs to find the proxy.
func (p *Proxy) Reattach() Reattach {
	entry := Reattach{Protocol: "grpc", ProtocolVersion: p.version, Pid: os.Getpid(), Test: true}
	entry.Addr.Network, entry.Addr.String = "unix", p.listener.Addr().String()
	return entry
}

// Configured reports whether core has put the provider to use.
func (p *Proxy) Configured() bool { return p.pool.dedicated.Load() }

// StopProcesses ends the provider's processes once the plan is made. The schema call is still answered.
func (p *Proxy) StopProcesses() { p.pool.stopProcesses() }

// Close ends every process of the provider, and returns the stack trace of each that crashed.
func (p *Proxy) Close() (crashes []string) {
	p.server.Stop()
	return p.pool.close()
}

func (p *Proxy) handle(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	name, forProvider := strings.CutPrefix(method, p.version.Service())
	ctx := stream.Context()
	switch {
	case !forProvider:
		// go-plugin's own services, Shutdown among them, belong to whoever started the process.
		return status.Error(codes.Unimplemented, "not a provider call")
	case method == p.version.SchemaMethod():
		return answer(stream, func(Message) (Message, error) {
			schemas, err := p.pool.schemas(p.version)
			return schemas.Response, err
		})
	case method == p.version.ConfigureMethod():
		return answer(stream, func(request Message) (Message, error) { return p.configure(ctx, request) })
	}

	target, err := p.instanceFor(ctx, name)
	if err != nil {
		return err
	}
	rpc := recording.RPC(name)
	if !Recorded(rpc) && !p.answersReads(rpc) {
		return target.forward(method, stream)
	}
	return answer(stream, func(request Message) (Message, error) {
		return p.observe(ctx, target.process, Call{RPC: rpc, Request: request, Settings: target.settings})
	})
}

// instanceFor returns who serves a call, and lets its log through if that is safe.
func (p *Proxy) instanceFor(ctx context.Context, call string) (*instance, error) {
	target := connectionOf(ctx).configured.Load()
	if target == nil {
		shared, err := p.pool.unconfigured()
		return &instance{process: shared}, err
	}
	if strings.Contains(call, "Ephemeral") {
		// An HTTP transport, or a goroutine that renews a lease, logs with no sign of the call that it serves.
		target.output.closed.Store(true)
	}
	target.output.open()
	return target, nil
}

func (p *Proxy) answersReads(rpc recording.RPC) bool {
	isRead := rpc == recording.ReadResource || rpc == ReadData
	return isRead && p.config.Read != nil
}

func answer(stream grpc.ServerStream, respond func(Message) (Message, error)) error {
	var request Message
	if err := stream.RecvMsg(&request); err != nil {
		return err
	}
	response, err := respond(request)
	if err != nil {
		return err
	}
	return stream.SendMsg(&response)
}

func (p *Proxy) observe(ctx context.Context, target *process, call Call) (Message, error) {
	schemas, err := p.pool.schemas(p.version)
	if err != nil {
		return nil, err
	}
	send := func(request Message) (Message, error) {
		return target.call(ctx, p.version.Service()+string(call.RPC), request)
	}
	ask := func() (Message, error) { return relocated(call, p.config.Relocator, send) }
	began := time.Now()
	if p.answersReads(call.RPC) {
		call.Response, err = p.config.Read(call, ask)
	} else {
		call.Response, err = ask()
	}
	if err != nil || !Recorded(call.RPC) {
		return call.Response, err
	}
	return p.config.Observe(Exchange{Call: call, Schemas: schemas, Began: began, Ended: time.Now()}), nil
}

// configure gives the calling connection a process of its own, and passes the provider block on.
func (p *Proxy) configure(ctx context.Context, request Message) (Message, error) {
	own := &instance{settings: request.child(configureConfig).child(dynamicMsgpack)}
	if earlier := connectionOf(ctx).configured.Load(); earlier != nil {
		own.process = earlier.process
	} else {
		dedicated, err := p.pool.dedicate(p.version)
		if err != nil {
			return nil, err
		}
		own.process = dedicated
	}
	connectionOf(ctx).configured.Store(own)
	return own.call(ctx, p.version.ConfigureMethod(), request)
}
