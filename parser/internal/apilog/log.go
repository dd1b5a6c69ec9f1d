// Package apilog reads the API requests and responses that providers log, and finds an object's values in them.
//
// A message belongs to an object by identity, never by its place in the log: at default parallelism the responses come
// in any order. Bodies and URLs hold secrets in clear, and stay in this package. Only single values leave it, each at
// the path of its attribute.
package apilog

import "strings"

// MaxBody bounds one body, and MaxKept the messages of all runs together.
const (
	MaxBody = 1 << 20
	MaxKept = 64 << 20
)

// messageCost is what a message takes beside its text, roughly.
const messageCost = 160

// message is a request, or a response with a status of 2xx.
type message struct {
	isResponse bool
	// applying is set for a message of the apply, and not of the plan before it.
	applying bool
	// call and resourceType are the SDK's tf_req_id and tf_resource_type, where the provider logs them.
	call, resourceType string
	// logger is that of a dump, such as "provider.terraform-provider-google_v7.33.0".
	logger    string
	url, body string
}

// Log holds the messages of one run, in the order of its lines.
type Log struct {
	// Dropped is set when the messages were given up to stay within MaxKept.
	Dropped bool
	// Oversized counts the bodies past MaxBody.
	Oversized int

	messages []*message
	size     int
}

// Empty reports whether the log has no message.
func (l *Log) Empty() bool { return l == nil || len(l.messages) == 0 }

// Store bounds the memory of all logs. The zero Store is ready for use.
type Store struct {
	logs []*Log
	size int
}

// add keeps a message. Past the limit the oldest run loses all of its own: with only some, a namesake's response could
// pass for the object's.
func (s *Store) add(log *Log, m *message) {
	if log.Dropped {
		return
	}
	if len(log.messages) == 0 {
		s.logs = append(s.logs, log)
	}
	cost := messageCost + len(m.call) + len(m.resourceType) + len(m.url) + len(m.body)
	log.messages = append(log.messages, m)
	log.size += cost
	for s.size += cost; s.size > MaxKept; s.logs = s.logs[1:] {
		s.size -= s.logs[0].size
		*s.logs[0] = Log{Dropped: true}
	}
}

// isFrom reports whether a provider of the type may have logged the message.
func (m *message) isFrom(providerType string) bool {
	_, name, isNamed := strings.Cut(m.logger, "terraform-provider-")
	if !isNamed || providerType == "" {
		return true
	}
	return name[:strings.IndexAny(name+"_", "_.")] == providerType
}
