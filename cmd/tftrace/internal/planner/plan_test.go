package planner

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
)

func recordedPlan(t *testing.T, name string) *Plan {
	t.Helper()
	recording, err := os.ReadFile(filepath.Join(fixtures.Unpack(t, "pull-request"), name+".log"))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := Read(parser.Options{}, recording)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestCompare(t *testing.T) {
	base, head := recordedPlan(t, "base").Run, recordedPlan(t, "head").Run
	for _, test := range []struct {
		before, after *evidence.Run
		want          map[string]DeltaKind
	}{
		{base, base, nil},
		{base, head, map[string]DeltaKind{
			"quirk_queue.upgraded": Appeared, "quirk_thing.edited": OtherValues, "terraform_data.trigger": OtherPaths,
			"quirk_certificate.replaced_by_upgrade": Appeared,
		}},
		{head, base, map[string]DeltaKind{
			"quirk_queue.upgraded": Gone, "quirk_thing.edited": OtherValues, "terraform_data.trigger": OtherValues,
			"quirk_certificate.replaced_by_upgrade": Gone,
		}},
	} {
		deltas := Compare(test.before, test.after)
		isUnexpected := func(delta Delta) bool { return test.want[string(delta.Key.Address)] != delta.Kind }
		if len(deltas) != len(test.want) || slices.ContainsFunc(deltas, isUnexpected) {
			t.Errorf("got %+v, want %v", deltas, test.want)
		}
	}
}

func TestRecordReadsAPlanAsItIsWritten(t *testing.T) {
	base, head := recordedPlan(t, "base"), recordedPlan(t, "head")
	runs, err := Record(parser.Options{}, []parser.Log{base.Log()}, func(log io.Writer) error {
		_, err := log.Write(head.Recording)
		return err
	})
	if err != nil || len(lastOf(runs).Earlier) != 1 || Compare(head.Run, lastOf(runs)) != nil {
		t.Errorf("got another plan, or %v", err)
	}
	stopped := errors.New("stopped")
	if _, err := Record(parser.Options{}, nil, func(io.Writer) error { return stopped }); !errors.Is(err, stopped) {
		t.Errorf("got %v", err)
	}
}

func TestAPlanOfTheCopyNamesTheUsersFiles(t *testing.T) {
	plan := Plan{copyRoot: "/copy", dir: "/src", secrets: []string{"secret"}}
	run := plan.asUsers(&evidence.Run{
		Errors: []string{"cannot read /copy/src/a"}, VariableOptions: []evidence.VariableOption{{File: "/copy/src/b"}},
	})
	got := []string{run.Dir, Failure(run).Error(), run.VariableOptions[0].File, run.Secrets[0]}
	if !slices.Equal(got, []string{"/src", "cannot read /src/a", "/src/b", "secret"}) {
		t.Error(got)
	}
}
