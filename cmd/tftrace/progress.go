package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	unknownTotal = -1
	// redrawEvery is also how long work may take before any progress shows.
	redrawEvery = 250 * time.Millisecond
)

// progress is a bar or a spinner on standard error, drawn only on a terminal.
// A ticker draws it, so that it costs the parser nothing. It stands still while the work does:
// a provider may be asking for a code on the same line.
type progress struct {
	bar  *progressbar.ProgressBar // nil when nothing is drawn
	read atomic.Int64
	stop chan struct{}

	mutex       sync.Mutex
	description string
	drawn       bool
	last        step
}

// step is how far the work has got.
type step struct {
	description string
	read        int64
}

func startProgress(description string, total int64) *progress {
	p := &progress{description: description, last: step{description: description}, stop: make(chan struct{})}
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return p
	}
	p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(true))
	go func() {
		for ticks := time.Tick(redrawEvery); ; {
			select {
			case <-ticks:
				p.draw(total)
			case <-p.stop:
				return
			}
		}
	}()
	return p
}

// Progress is a courtesy, so a failure to draw it is ignored.
func (p *progress) draw(total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := step{p.description, p.read.Load()}
	if now == p.last {
		return
	}
	p.last = now
	// A bar that is full stops drawing, but the dump files are read after the log.
	if total != unknownTotal {
		_ = p.bar.Set64(min(now.read, total-1))
	}
	p.bar.Describe(p.description)
	p.drawn = true
}

func (p *progress) describe(description string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.description = description
}

// announce describes a step so long that a CI log should have it too.
func (p *progress) announce(description string) {
	p.describe(description)
	if p.bar == nil {
		fmt.Fprintln(p, description)
	}
}

// Write prints a message to standard error, clear of the bar.
func (p *progress) Write(message []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.drawn {
		_ = p.bar.Clear()
		p.drawn = false
	}
	return os.Stderr.Write(message)
}

func (p *progress) finish() {
	if p.bar != nil {
		p.stop <- struct{}{}
		_, _ = p.Write(nil)
	}
}

// counting advances the bar as a log is read.
func (p *progress) counting(log io.Reader) io.Reader {
	if p.bar == nil {
		return log
	}
	return io.TeeReader(log, byteCounter{&p.read})
}

type byteCounter struct{ total *atomic.Int64 }

func (c byteCounter) Write(data []byte) (int, error) {
	c.total.Add(int64(len(data)))
	return len(data), nil
}
