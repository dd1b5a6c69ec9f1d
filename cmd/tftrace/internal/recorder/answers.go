package recorder

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/recording"
)

// maxAnswers bounds the bytes that are kept. A read past it is made again.
const maxAnswers = 128 << 20

// Answers keeps what the providers read, in memory alone, for the later plans of one command. Those then cost the API
// nothing, and see the same world as the first. The zero value is ready, and serves one plan at a time.
type Answers struct {
	mu sync.Mutex
	// earlier are from the plans that have ended. Twins within one plan each ask for themselves, as they would without
	// tftrace.
	earlier, current map[question]provider.Message
	// asked counts the times that the running plan has put each question to a provider.
	asked map[question]int
	size  int
}

// question is everything that an answer may depend on, but for the world that is read.
type question struct {
	provider          address.Provider
	version           string
	rpc               recording.RPC
	settings, request [sha256.Size]byte
}

func questionOf(asked release, call provider.Call) question {
	return question{asked.provider, asked.version, call.RPC, sha256.Sum256(call.Settings), sha256.Sum256(call.Request)}
}

func (a *Answers) answer(q question, mayReplay bool, ask provider.Ask) (provider.Message, error) {
	a.mu.Lock()
	earlier, known := a.earlier[q]
	a.mu.Unlock()
	if known && mayReplay {
		return earlier, nil
	}
	response, err := ask()
	if err == nil && !provider.ReadFailed(response) {
		a.remember(q, response)
	}
	return response, err
}

func (a *Answers) remember(q question, response provider.Message) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.current == nil {
		a.current = map[question]provider.Message{}
		a.asked = map[question]int{}
	}
	a.asked[q]++
	if a.size+len(response) <= maxAnswers {
		a.size += len(response)
		a.current[q] = slices.Clip(response)
	}
}

// endPlan hands the running plan's answers to the plans after it.
func (a *Answers) endPlan() {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.earlier == nil {
		a.earlier = map[question]provider.Message{}
	}
	for q, response := range a.current {
		// Twins may have had different answers, as from a data source that makes up a password, and nothing says whose
		// was which.
		if _, known := a.earlier[q]; !known && a.asked[q] == 1 {
			a.earlier[q] = response
		}
	}
	a.current, a.asked = nil, nil
}
