package provider

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// pool holds the processes of one provider. Calls before Configure share a spare one. Each Configure takes the spare
// for itself, because aliases in one process would overwrite each other's settings.
type pool struct {
	config ProxyConfig
	// dedicated is set once a process has been taken.
	dedicated atomic.Bool

	// mu is held while a process starts, so that close cannot miss one.
	mu      sync.Mutex
	env     []string
	spare   *process
	started []*process
	// known is the answer to the schema call; nil until it is first needed.
	known           atomic.Pointer[Schemas]
	stopped, closed bool
}

// unconfigured returns the spare process, which it starts if need be.
func (p *pool) unconfigured() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ensureSpare()
}

func (p *pool) ensureSpare() (*process, error) {
	if p.closed {
		return nil, status.Error(codes.Unavailable, "the recorder has stopped")
	}
	if p.spare == nil {
		started, err := launch(p.config, p.env)
		if err != nil {
			return nil, err
		}
		p.spare = started
		p.started = append(p.started, started)
	}
	return p.spare, nil
}

// useEnv sets the environment of the processes to come. The schemas are asked for anew, since an SDK
// makes a required argument optional when the environment gives it a default.
func (p *pool) useEnv(env []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped || slices.Equal(env, p.env) {
		return
	}
	p.env = env
	p.known.Store(nil)
	if p.spare != nil {
		p.spare.stop()
		p.spare = nil
	}
}

func (p *pool) schemas(version Protocol) (Schemas, error) {
	if known := p.known.Load(); known != nil {
		return *known, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.known.Load(); known != nil {
		return *known, nil
	}
	spare, err := p.ensureSpare()
	if err != nil {
		return Schemas{}, err
	}
	schemas, err := spare.schemas(version)
	if err == nil {
		p.known.Store(&schemas)
	}
	return schemas, err
}

// dedicate returns a process that no other provider instance will be given.
func (p *pool) dedicate(version Protocol) (*process, error) {
	schemas, err := p.schemas(version)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	own, err := p.ensureSpare()
	p.spare = nil
	p.mu.Unlock()
	if err != nil {
		return nil, err
	}
	p.dedicated.Store(true)
	if !schemas.Optional() && !own.askedForSchemas.Load() {
		_, err = own.schemas(version)
	}
	return own, err
}

func (p *process) schemas(version Protocol) (Schemas, error) {
	// The answer serves every caller, so no one caller's context may end it.
	response, err := p.call(context.Background(), version.SchemaMethod(), nil)
	p.askedForSchemas.Store(err == nil)
	return Schemas{Version: version, Response: response}, err
}

// stopProcesses ends the processes, and keeps the schemas whoever connects next.
func (p *pool) stopProcesses() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.stopAll()
}

// close ends the processes for good, and returns the stack trace of each that crashed.
func (p *pool) close() (crashes []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.stopAll()
	for _, ended := range p.started {
		if text := ended.output.crashText(); text != "" {
			crashes = append(crashes, text)
		}
	}
	return crashes
}

func (p *pool) stopAll() {
	var stopping sync.WaitGroup
	for _, running := range p.started {
		stopping.Go(running.stop)
	}
	stopping.Wait()
	p.spare = nil
}
