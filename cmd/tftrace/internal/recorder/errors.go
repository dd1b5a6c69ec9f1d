package recorder

import (
	"bytes"
	"io"
	"strings"

	"github.com/tftrace/tftrace/internal/redact"
)

// This file keeps values out of the errors that core and the providers log. The state does not hold such a value,
// which may be an ephemeral one.

// isError reports whether a record's level is ERROR.
func isError(record []byte) bool {
	header, _, _ := bytes.Cut(record, []byte("]"))
	return bytes.HasSuffix(header, []byte("[ERROR"))
}

// withoutValues takes the first line of one of core's errors, and keeps the words by which the parser knows it.
func withoutValues(policy *redact.Policy, line string) string {
	for _, lead := range []string{`" error: `, ", err: "} {
		if head, said, found := strings.Cut(line, lead); found {
			return head + lead + policy.Error(said)
		}
	}
	return policy.Known(line)
}

// providerLog takes one whole record a write.
type providerLog struct {
	out    io.Writer
	policy *redact.Policy
}

func (l providerLog) Write(record []byte) (int, error) {
	safe := withoutCredentials(record)
	if isError(record) {
		safe = []byte(l.policy.Known(string(safe)))
	}
	_, err := l.out.Write(safe)
	return len(record), err
}
