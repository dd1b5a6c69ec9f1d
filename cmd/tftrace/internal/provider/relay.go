package provider

import (
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
)

// maxCrashLines keeps the panicking goroutine's stack, and drops the others'.
const maxCrashLines = 40

// relay logs a provider's output as core would, and remembers a panic. It logs nothing until it is opened:
// a provider that is being configured may quote its credentials, in lines that name no call. For the same reason
// it logs nothing once it is closed, at the first call for an ephemeral resource.
type relay struct {
	opened atomic.Pointer[time.Time]
	closed atomic.Bool

	mu    sync.Mutex
	crash []string
}

func (r *relay) logger(log io.Writer, unfiltered hclog.SinkAdapter) hclog.Logger {
	options := &hclog.LoggerOptions{Name: "provider", Level: hclog.Trace, Output: log, Exclude: r.inspect}
	logger := hclog.NewInterceptLogger(options)
	if unfiltered != nil {
		logger.RegisterSink(unfiltered)
	}
	return logger
}

func (r *relay) open() {
	if r.opened.Load() == nil {
		r.opened.CompareAndSwap(nil, new(time.Now()))
	}
}

// inspect reports whether a line must stay out of the recording.
func (r *relay) inspect(_ hclog.Level, message string, fields ...any) bool {
	if len(fields) == 0 {
		r.noteCrash(message)
	}
	opened := r.opened.Load()
	// The SDK repeats each diagnostic, with the values that it quotes.
	if opened == nil || r.closed.Load() || textField(fields, "diagnostic_summary") != "" {
		return true
	}
	// Lines come through a pipe, and so may arrive after the answer to their call.
	written, err := time.Parse(hclog.TimeFormat, textField(fields, "timestamp"))
	isEarly := err == nil && written.Before(*opened)
	return isEarly || handlesCredentials(textField(fields, "tf_rpc"))
}

func textField(fields []any, name string) string {
	for i := 0; i+1 < len(fields); i += 2 {
		if text, isText := fields[i+1].(string); isText && fields[i] == name {
			return text
		}
	}
	return ""
}

// handlesCredentials reports whether a call's log lines may quote the provider block or an ephemeral value.
func handlesCredentials(rpc string) bool {
	return strings.HasPrefix(rpc, "Configure") || strings.HasSuffix(rpc, "ProviderConfig") ||
		strings.Contains(rpc, "Ephemeral")
}

func (r *relay) noteCrash(line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	begins := strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
	if (begins || r.crash != nil) && len(r.crash) < maxCrashLines {
		r.crash = append(r.crash, line)
	}
}

func (r *relay) crashText() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.crash, "\n")
}
