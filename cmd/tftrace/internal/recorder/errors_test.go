package recorder

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/redact"
)

func TestLoggedErrorsLoseTheirValues(t *testing.T) {
	var log strings.Builder
	policy := redact.Knowing([]string{"CANARY-known"})
	core := coreLog{journal: newJournal(&log), policy: policy}
	core.add([]byte(`2026-01-02T15:04:05.000Z [ERROR] vertex "a.b[\"k\"]" error: cannot parse "CANARY`))
	core.add([]byte(`CANARY" as a date`))
	core.add([]byte(`2026-01-02T15:04:05.000Z [WARN]  a warning`))
	core.add([]byte(`    - .name: was "KEPT"`))
	if _, err := (providerLog{core.journal,
		policy}).Write([]byte("2026-01-02T15:04:05.000Z [ERROR] provider: CANARY-known\n")); err != nil {
		t.Fatal(err)
	}
	if err := core.journal.end(); err != nil {
		t.Fatal(err)
	}
	for _, kept := range []string{`vertex "a.b[\"k\"]" error: cannot parse`, "KEPT", "provider: "} {
		if !strings.Contains(log.String(), kept) || strings.Contains(log.String(), "CANARY") {
			t.Fatalf("want %s and no value in:\n%s", kept, &log)
		}
	}
}
