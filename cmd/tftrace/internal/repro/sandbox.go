package repro

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// sandbox is where providers and Terraform run: with none of the user's credentials, and with every address that
// tftrace can set pointing at one loopback port. It holds that port, so that no other program gets it, and hangs up
// on whoever calls.
type sandbox struct {
	// dir is private, and short enough for a socket.
	dir      string
	listener net.Listener
	// calls gets a token when someone dials the port.
	calls chan struct{}
}

func openSandbox() (*sandbox, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &sandbox{listener: listener, calls: make(chan struct{}, 1)}
	go s.hangUp()
	if s.dir, err = terraform.MakeTempDir(); err == nil {
		err = os.Mkdir(s.home(), 0o700)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *sandbox) hangUp() {
	for {
		connection, err := s.listener.Accept()
		if err != nil {
			return
		}
		select {
		case s.calls <- struct{}{}:
		default:
		}
		connection.Close()
	}
}

func (s *sandbox) close() {
	s.listener.Close()
	_ = os.RemoveAll(s.dir)
}

func (s *sandbox) home() string { return filepath.Join(s.dir, "home") }

// address is the host and port that is closed once tftrace ends.
func (s *sandbox) address() string { return s.listener.Addr().String() }

// env is the whole environment. PATH stays because a version manager's `terraform` is a script.
func (s *sandbox) env() []string {
	env := []string{
		"CHECKPOINT_DISABLE=1",
		// These clients go around a proxy to reach a cloud's metadata service.
		"AWS_EC2_METADATA_DISABLED=true", "GCE_METADATA_HOST=" + s.address(),
		// The SDKs' own trace takes a provider longer than its answers.
		"TF_LOG_SDK=off",
	}
	for _, name := range []string{"PATH", "SystemRoot"} {
		if setting, isSet := os.LookupEnv(name); isSet {
			env = append(env, name+"="+setting)
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA"} {
		env = append(env, name+"="+s.home())
	}
	for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
		env = append(env, name+"="+s.dir)
	}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		env = append(env, name+"=http://"+s.address())
	}
	return env
}

const (
	// answerTimeout bounds a provider's answer.
	answerTimeout = time.Minute
	// timeoutAfterCall lets a provider get over a failed request, without waiting for one that tries again and again.
	timeoutAfterCall = 10 * time.Second
)

// errCallsAPI is joined to the error of a provider that dialled the port before it failed.
var errCallsAPI = errors.New("it tried to reach its API")

// watch runs some calls to a provider.
func (s *sandbox) watch(ctx context.Context, calls func(context.Context) error) error {
	select {
	case <-s.calls:
	default:
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	dialled := make(chan bool)
	go func() {
		select {
		case <-s.calls:
			giveUp := time.AfterFunc(timeoutAfterCall, cancel)
			defer giveUp.Stop()
			dialled <- true
		case <-ctx.Done():
			dialled <- len(s.calls) > 0
		}
	}()
	err := calls(ctx)
	cancel()
	if hasDialled := <-dialled; hasDialled && err != nil {
		return fmt.Errorf("%w: %w", errCallsAPI, err)
	}
	return err
}
