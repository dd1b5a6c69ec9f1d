package provider

import (
	"bytes"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
)

const service = "/tfplugin6.Provider/"

// TestMain makes the test binary a provider when it is started as one.
func TestMain(m *testing.M) {
	if os.Getenv(handshake.MagicCookieKey) == "" {
		os.Exit(m.Run())
	}
	var region Message
	serve := func(_ any, stream grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(stream)
		return answer(stream, func(request Message) (Message, error) {
			switch method {
			case service + "ConfigureProvider":
				region = request
			case service + "ImportResourceState":
				panic("no imports")
			}
			return slices.Concat(region, request), nil
		})
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]plugin.PluginSet{6: {"provider": overGRPC{}}},
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.UnknownServiceHandler(serve),
				grpc.ForceServerCodecV2(eitherCodec{}), grpc.MaxRecvMsgSize(math.MaxInt32))...)
		},
	})
}

// overGRPC makes go-plugin choose gRPC. It registers nothing, so every call reaches the handler above.
type overGRPC struct {
	plugin.NetRPCUnsupportedPlugin
	plugin.GRPCPlugin
}

func (overGRPC) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return nil }

// eitherCodec also serves go-plugin's own calls, which are typed.
type eitherCodec struct{ rawCodec }

func (c eitherCodec) Marshal(message any) (mem.BufferSlice, error) {
	return c.pick(message).Marshal(message)
}

func (c eitherCodec) Unmarshal(data mem.BufferSlice, message any) error {
	return c.pick(message).Unmarshal(data, message)
}

func (c eitherCodec) pick(message any) encoding.CodecV2 {
	if _, raw := message.(*Message); raw {
		return c.rawCodec
	}
	return encoding.GetCodecV2("proto")
}

func start(t *testing.T) *Proxy {
	t.Helper()
	// t.TempDir holds the test's name, and may be too long for a socket.
	sockets, err := os.MkdirTemp("", "proxy")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	proxy, err := StartProxy(ProxyConfig{
		Executable: os.Args[0], Env: os.Environ(), AdaptEnv: slices.Clone[[]string],
		SocketDir: sockets, Name: "0", Log: io.Discard,
		Observe: func(exchange Exchange) Message { return append(exchange.Response, " seen"...) },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { proxy.Close() })
	return proxy
}

// dial connects as core does for one provider instance.
func dial(t *testing.T, proxy *Proxy) func(name, request string) (string, error) {
	t.Helper()
	conn, err := grpc.NewClient("unix:"+proxy.Reattach().Addr.String,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return func(name, request string) (string, error) {
		response, err := (&process{conn: conn}).call(t.Context(), service+name, Message(request))
		return string(response), err
	}
}

func TestAliasesKeepTheirOwnConfiguration(t *testing.T) {
	proxy := start(t)
	north, south, unconfigured := dial(t, proxy), dial(t, proxy), dial(t, proxy)
	for _, step := range []struct {
		call                func(name, request string) (string, error)
		name, request, want string
	}{
		{north, "ConfigureProvider", "north ", "north north "},
		{south, "ConfigureProvider", "south ", "south south "},
		{north, "ReadResource", "read", "north read seen"},
		{south, "PlanResourceChange", "plan", "south plan seen"},
		{south, "ReadDataSource", "data", "south data"},
		{unconfigured, "ValidateResourceConfig", "check", "check"},
	} {
		if got, err := step.call(step.name, step.request); got != step.want {
			t.Errorf("%s gave %q, %v; want %q", step.name, got, err, step.want)
		}
	}
	processes := proxy.pool.started
	if crashes := proxy.Close(); crashes != nil ||
		slices.ContainsFunc(processes, func(p *process) bool { return !p.client.Exited() }) {
		t.Errorf("a process crashed or is still running: %q", crashes)
	}
}

func TestAProviderIsNotLoggedOnceItServesAnEphemeralResource(t *testing.T) {
	proxy := start(t)
	call := dial(t, proxy)
	for _, step := range []struct {
		name   string
		logged bool
	}{{"ConfigureProvider", false}, {"ReadResource", true}, {"OpenEphemeralResource", false}, {"ReadResource", false}} {
		if _, err := call(step.name, ""); err != nil {
			t.Fatal(err)
		}
		var log strings.Builder
		proxy.pool.started[0].output.logger(&log, nil).Debug("an HTTP body, from no call that the line names")
		if logged := log.Len() > 0; logged != step.logged {
			t.Errorf("after %s, logged is %v", step.name, logged)
		}
	}
}

func TestLargeMessagePasses(t *testing.T) {
	request := string(bytes.Repeat([]byte("x"), 10<<20))
	if got, err := dial(t, start(t))("ReadResource", request); got != request+" seen" {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestCrashFailsTheCallAndIsReported(t *testing.T) {
	proxy := start(t)
	if _, err := dial(t, proxy)("ImportResourceState", ""); err == nil {
		t.Error("the call succeeded")
	}
	if crashes := proxy.Close(); len(crashes) != 1 || !strings.HasPrefix(crashes[0], "panic: no imports") {
		t.Errorf("crashes = %q", crashes)
	}
}

func TestLinesOfCallsWithCredentialsAreNotRelayed(t *testing.T) {
	var log strings.Builder
	output := &relay{}
	logger := output.logger(&log, nil)
	logger.Debug("logging in with a token")
	output.open()
	logger.Debug("logged in with a token", "timestamp", "2001-01-02T15:04:05.000Z")
	for _, rpc := range []string{"Configure", "ConfigureProvider", "PrepareProviderConfig",
		"OpenEphemeralResource", "ReadResource"} {
		logger.Debug("HTTP body", "tf_rpc", rpc)
	}
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "ReadResource") {
		t.Errorf("relayed:\n%s", &log)
	}
}
