package proxy

import (
	"io"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
)

// maxCrashLines keeps the panicking goroutine's stack, and drops the others'.
const maxCrashLines = 40

// relay logs a provider's output as core would, and remembers a panic.
type relay struct {
	mu    sync.Mutex
	crash []string
}

func (r *relay) logger(log io.Writer) hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{Name: "provider", Level: hclog.Trace, Output: log, Exclude: r.inspect})
}

// inspect reports whether a line must stay out of the recording.
func (r *relay) inspect(_ hclog.Level, message string, fields ...any) bool {
	if len(fields) == 0 {
		r.noteCrash(message)
	}
	for i := 0; i+1 < len(fields); i += 2 {
		if rpc, isText := fields[i+1].(string); isText && fields[i] == "tf_rpc" {
			return handlesCredentials(rpc)
		}
	}
	return false
}

// handlesCredentials reports whether a call's log lines may quote the provider block or an ephemeral value.
func handlesCredentials(rpc string) bool {
	return strings.HasPrefix(rpc, "Configure") || strings.HasSuffix(rpc, "ProviderConfig") || strings.Contains(rpc, "Ephemeral")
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
