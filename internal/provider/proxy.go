// Package provider stands between Terraform and one provider, and shows an observer the calls that plan a resource.
package provider

import (
	"cmp"
	"context"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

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

// ProxyConfig says which provider to run, and how.
type ProxyConfig struct {
	Executable, Dir string
	Env             []string
	// SocketDir must be private, since the sockets have no TLS. Name tells proxies apart within it.
	SocketDir, Name string
	// Log gets the provider's log, one whole record a write.
	Log io.Writer
	// Observe returns the response that core is to get. It is called from many goroutines.
	Observe func(Exchange) Message
}

// Proxy serves one provider. Calls before Configure share one process. Each Configure gets its own,
// because aliases in one process would overwrite each other's settings.
type Proxy struct {
	config   ProxyConfig
	version  Protocol
	listener net.Listener
	server   *grpc.Server
	shared   *process
	schemas  func() (Schemas, error)

	mu        sync.Mutex
	processes []*process
}

// StartProxy runs the provider, to learn its protocol version, and begins to listen.
func StartProxy(config ProxyConfig) (*Proxy, error) {
	shared, err := launch(config)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", filepath.Join(config.SocketDir, config.Name))
	if err != nil {
		shared.stop()
		return nil, err
	}
	p := &Proxy{
		config: config, version: Protocol(shared.client.NegotiatedVersion()),
		listener: listener, shared: shared, processes: []*process{shared},
	}
	p.schemas = sync.OnceValues(func() (Schemas, error) {
		// The answer serves every caller, so no one caller's context may end it.
		response, err := shared.call(context.Background(), p.version.SchemaMethod(), nil)
		return Schemas{Version: p.version, Response: response}, err
	})
	p.server = grpc.NewServer(
		grpc.UnknownServiceHandler(p.handle), grpc.ForceServerCodecV2(rawCodec{}), grpc.StatsHandler(connectionTagger{}),
		grpc.MaxRecvMsgSize(math.MaxInt32), grpc.NumStreamWorkers(workers),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
	)
	// Serve ends when Close stops the server; any other failure reaches the user as core's own error.
	go func() { _ = p.server.Serve(listener) }()
	return p, nil
}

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
func (p *Proxy) Configured() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.processes) > 1
}

// Close ends every process of the provider, and returns the stack trace of each that crashed.
func (p *Proxy) Close() (crashes []string) {
	p.server.Stop()
	p.mu.Lock()
	processes := p.processes
	p.processes = nil
	p.mu.Unlock()
	var stopping sync.WaitGroup
	for _, running := range processes {
		stopping.Go(running.stop)
	}
	stopping.Wait()
	for _, stopped := range processes {
		if text := stopped.output.crashText(); text != "" {
			crashes = append(crashes, text)
		}
	}
	return crashes
}

func (p *Proxy) handle(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	name, forProvider := strings.CutPrefix(method, p.version.Service())
	if !forProvider {
		// go-plugin's own services, Shutdown among them, belong to whoever started the process.
		return status.Error(codes.Unimplemented, "not a provider call")
	}
	ctx := stream.Context()
	rpc := recording.RPC(name)
	target := cmp.Or(connectionOf(ctx).configured.Load(), p.shared)
	if strings.Contains(name, "Ephemeral") {
		// An HTTP transport, or a goroutine that renews a lease, logs with no sign of the call that it serves.
		target.output.shut.Store(true)
	}
	if target != p.shared {
		target.output.open()
	}
	switch {
	case method == p.version.SchemaMethod():
		return answer(stream, func(Message) (Message, error) {
			schemas, err := p.schemas()
			return schemas.Response, err
		})
	case method == p.version.ConfigureMethod():
		own, err := p.dedicate(ctx)
		if err != nil {
			return err
		}
		return own.forward(method, stream)
	case Recorded(rpc):
		return answer(stream, func(request Message) (Message, error) {
			return p.observe(ctx, target, Call{RPC: rpc, Request: request})
		})
	default:
		return target.forward(method, stream)
	}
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
	schemas, err := p.schemas()
	if err != nil {
		return nil, err
	}
	began := time.Now()
	call.Response, err = target.call(ctx, p.version.Service()+string(call.RPC), call.Request)
	if err != nil {
		return nil, err
	}
	return p.config.Observe(Exchange{Call: call, Schemas: schemas, Began: began, Ended: time.Now()}), nil
}

// dedicate gives the calling connection a process of its own.
func (p *Proxy) dedicate(ctx context.Context) (*process, error) {
	if own := connectionOf(ctx).configured.Load(); own != nil {
		return own, nil
	}
	schemas, err := p.schemas()
	if err != nil {
		return nil, err
	}
	own, err := p.addProcess()
	if err != nil {
		return nil, err
	}
	connectionOf(ctx).configured.Store(own)
	if !schemas.Optional() {
		_, err = own.call(ctx, p.version.SchemaMethod(), nil)
	}
	return own, err
}

// addProcess holds the lock while it starts one, so that Close cannot miss it.
func (p *Proxy) addProcess() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.processes == nil {
		return nil, status.Error(codes.Unavailable, "the recorder has stopped")
	}
	started, err := launch(p.config)
	if err == nil {
		p.processes = append(p.processes, started)
	}
	return started, err
}
