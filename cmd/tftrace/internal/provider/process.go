package provider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// handshake is what a provider expects of the program that starts it.
var handshake = plugin.HandshakeConfig{
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// StartError is a provider that would not run, or that speaks neither protocol 5 nor 6.
type StartError struct {
	Executable string
	Cause      error
}

func (e *StartError) Error() string { return fmt.Sprintf("cannot start %s: %v", e.Executable, e.Cause) }
func (e *StartError) Unwrap() error { return e.Cause }

// process is one running copy of a provider.
type process struct {
	client *plugin.Client
	socket net.Addr
	conn   *grpc.ClientConn
	output *relay
	// askedForSchemas is set once the process has answered the schema call, which an old SDK needs before any other.
	askedForSchemas atomic.Bool
}

func launch(config ProxyConfig, env []string) (*process, error) {
	command := exec.Command(config.Executable)
	command.Dir = config.Dir
	command.Env = append(slices.Clip(env), plugin.EnvUnixSocketDir+"="+config.SocketDir)
	terraform.DieWithParent(command)
	output := &relay{}
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]plugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              command,
		SkipHostEnv:      true,
		// On Windows a provider listens on a TCP port, which any local user can reach.
		AutoMTLS:   runtime.GOOS == "windows",
		Logger:     output.logger(config.Log, config.UnfilteredLog),
		SyncStdout: io.Discard,
		SyncStderr: io.Discard,
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		},
	})
	connected, err := client.Client()
	if err != nil {
		client.Kill()
		return nil, &StartError{config.Executable, err}
	}
	conn := connected.(*plugin.GRPCClient).Conn
	return &process{client: client, socket: client.ReattachConfig().Addr, conn: conn, output: output}, nil
}

func (p *process) call(ctx context.Context, method string, request Message) (Message, error) {
	var response Message
	err := p.conn.Invoke(ctx, method, &request, &response, grpc.ForceCodecV2(rawCodec{}))
	return response, err
}

// forward passes on a call of any shape: unary, or a stream in either direction.
func (p *process) forward(method string, core grpc.ServerStream) error {
	shape := &grpc.StreamDesc{ServerStreams: true, ClientStreams: true}
	provider, err := p.conn.NewStream(core.Context(), shape, method, grpc.ForceCodecV2(rawCodec{}))
	if err != nil {
		return err
	}
	go func() {
		// A failure here comes back as the provider's status, or as the end of core's context.
		_ = copyMessages(provider.SendMsg, core.RecvMsg)
		_ = provider.CloseSend()
	}()
	return copyMessages(core.SendMsg, provider.RecvMsg)
}

func copyMessages(send, receive func(any) error) error {
	for {
		var message Message
		if err := receive(&message); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := send(&message); err != nil {
			return err
		}
	}
}

func (p *process) stop() {
	p.client.Kill()
	// A provider that crashed has left its socket, and an old one keeps it outside our directory.
	if p.socket.Network() == "unix" {
		_ = os.Remove(p.socket.String())
	}
}
