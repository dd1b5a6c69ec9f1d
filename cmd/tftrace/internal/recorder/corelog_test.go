package recorder

import (
	"errors"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

var timestamp = regexp.MustCompile(`(?m)^\S+T\S+ `)

func TestRecordsWaitForTheGapBetweenCoreRecords(t *testing.T) {
	var log strings.Builder
	var progress []int
	core := coreLog{journal: newJournal(&log), progress: func(done int) { progress = append(progress, done) }}
	core.journal.notice("a")
	core.add([]byte("2026-01-02T15:04:05.000Z [INFO]  OpenTofu version: 1.11.5"))
	core.add([]byte(`2026-01-02T15:04:05.000Z [INFO]  CLI args: []string{"tofu", "plan"}`))
	core.add([]byte(`2026-01-02T15:04:05.000Z [INFO]  CLI command args: []string{"plan"}`))
	core.add([]byte("2026-01-02T15:04:05.000+0900 [WARN]  first line"))
	core.journal.notice("b")
	core.add([]byte("    - .name: [second] line"))
	core.add([]byte(`2026-01-02T15:04:05.000Z [INFO]  TF_CLI_ARGS_plan value: "-var a=secret"`))
	core.add([]byte("2026-01-02T15:04:05.000Z [TRACE] writeChange: recorded NoOp change for a.b"))
	if err := core.journal.end(); err != nil {
		t.Fatal(err)
	}
	got := strings.Split(timestamp.ReplaceAllString(log.String(), ""), "\n")
	want := []string{
		"[INFO]  tftrace: recording starts: format_version=3 platform=" + terraform.Platform,
		"[INFO]  OpenTofu version: 1.11.5",
		`[INFO]  CLI args: []string{"tofu", "plan"}`,
		`[INFO]  CLI command args: []string{"plan"}`,
		"[INFO]  tftrace: recorded notice: data=YQ==",
		"[WARN]  first line",
		"    - .name: [second] line",
		"[INFO]  tftrace: recorded notice: data=Yg==",
		"[TRACE] writeChange: recorded NoOp change for a.b",
		"[INFO]  tftrace: recording ends",
		"",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if core.tool.Name != "opentofu" || core.tool.Version != "1.11.5" || !cmp.Equal(progress, []int{1}) {
		t.Errorf("tool = %v, progress = %v", core.tool, progress)
	}
}

func TestVariableValuesAreBlanked(t *testing.T) {
	got := withoutVariables(`CLI args: []string{"tf", "-var", "a=x\"y\\", "--var=b={c=\"d\"}", "-var", "typo", "-var-file=f", "-target=a.b[\"k\"]", "-var"}`)
	want := `CLI args: []string{"tf", "-var", "a=", "--var=b=", "-var", "=", "-var-file=f", "-target=a.b[\"k\"]", "-var"}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFullDiskEndsTheCopyWhileThePlanRuns(t *testing.T) {
	core, stillRunning := &coreLog{journal: newJournal(fullDisk{})}, make(chan struct{})
	if err := core.copy(strings.NewReader("a line\n"), stillRunning); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}
