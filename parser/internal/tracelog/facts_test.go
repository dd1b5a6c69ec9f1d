package tracelog

import (
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func finished(t *testing.T, messages ...string) *Run {
	t.Helper()
	scanner := scanned(t, records(slices.Concat(underWay, messages)...))
	scanner.Finish()
	return scanner.Units[""][0]
}

func TestEachActionOfCoreIsKnown(t *testing.T) {
	for name, want := range map[string]evidence.Resource{
		"Open":             {Action: evidence.NoOp},
		"CreateThenForget": {Action: evidence.Replace, CreateFirst: true, Forgets: true},
		"ForgetThenCreate": {Action: evidence.Replace, Forgets: true},
		"Teleport":         {Action: evidence.Update},
	} {
		run := finished(t, "writeChange: recorded "+name+" change for a.b")
		got := run.Objects[0]
		if got.Action != want.Action || got.CreateFirst != want.CreateFirst || got.Forgets != want.Forgets {
			t.Errorf("%s is read as %+v", name, got.Resource)
		}
		if warned := slices.Contains(run.Warnings, evidence.UnknownAction); warned != (name == "Teleport") {
			t.Errorf("%s: warnings %q", name, run.Warnings)
		}
	}
}

func TestAnAnswerThatCoreRejectsIsNoted(t *testing.T) {
	run := finished(t, "Starting graph walk: walkApply",
		`vertex "a.b[0]" error: Provider produced inconsistent result after apply`, `vertex "a.c" error: the API refused`)
	if !run.BeganApply || run.CleanApply || len(run.Objects) != 1 || run.Objects[0].Address != "a.b[0]" || !run.Objects[0].ApplyRejected {
		t.Errorf("got %+v", run.Objects)
	}
}

func TestAProvisionersBannerBeginsNoRun(t *testing.T) {
	run := finished(t, "Starting graph walk: walkApply", underWay[0], `CLI command args: []string{"internal-plugin", "provisioner"}`,
		"eval: *terraform.EvalSequence, err: Error running command")
	if !slices.Contains(run.Warnings, ApplyFailed) || run.Total != 1 {
		t.Errorf("run %d of %d has the warnings %q", run.Position, run.Total, run.Warnings)
	}
}

func TestAddressesOnTheCommandLineAreComposed(t *testing.T) {
	run := &Run{budget: &budget{}}
	run.readOptions([]string{"-replace=a.b[\"e\u0301\"]", "-invoke", "action.a.b"})
	if run.requested[0] != "a.b[\"\u00e9\"]" || run.StateChanges[0].Kind != evidence.Invoked || run.StateChanges[0].Address != "action.a.b" {
		t.Errorf("got %q and %+v", run.requested, run.StateChanges)
	}
}

func TestWhetherAProviderCanWriteDumps(t *testing.T) {
	const logger = "provider.terraform-provider-a_v1.2.3: "
	const serves, traced = logger + "plugin address: network=unix", "provider.stdio: waiting for stdio data"
	request := func(caller string) string {
		return logger + "Received request: @caller=" + caller + "/tfprotov5/server.go:1"
	}
	for _, c := range []struct {
		want  evidence.Tristate
		lines []string
	}{
		{evidence.Yes, []string{serves, traced, request("terraform-plugin-go@v0.14.3")}},
		{evidence.No, []string{serves, traced, request("terraform-plugin-go@v0.14.2")}},
		{evidence.No, []string{serves, traced}},
		{evidence.Unknown, []string{serves, traced, request("vendor/terraform-plugin-go")}},
		{evidence.Unknown, []string{serves}},
	} {
		run := finished(t, append(c.lines, `ProviderTransformer: "a_b.c" (*terraform.Node) needs provider["h/n/a"]`)...)
		if got := run.Providers["h/n/a"].WritesDumps; got != c.want {
			t.Errorf("got %v, want %v, after\n%s", got, c.want, strings.Join(c.lines, "\n"))
		}
	}
}

func TestATriggerLiesInTheModuleInstanceOfWhatItReplaces(t *testing.T) {
	for _, module := range []string{"", "module.m[1].", `module.m["a.b"].module.n.`} {
		run := finished(t, "ReplaceTriggeredBy forcing replacement of "+module+`a.b["x.y"] due to change in a.c[0]`)
		if got := string(run.Objects[0].Trigger); got != module+"a.c[0]" {
			t.Errorf("in %q the trigger is %s", module, got)
		}
	}
}

func TestABlockThatThePlanLeavesOutIsNoted(t *testing.T) {
	run := finished(t, `Provider "example.com/acme/lab" produced an invalid plan for a.b, but we are tolerating it `+
		"because it is using the legacy plugin SDK.\n"+
		"    The following problems may be the cause of any confusing errors from downstream operations:\n"+
		"      - .encryption: block count in plan (0) disagrees with count in config (1)\n"+
		"      - .rule: block count in plan (2) disagrees with count in config (1)")
	if got := run.Objects[0].BlocksLeftOut; len(got) != 1 || got[0].String() != "encryption" {
		t.Errorf("got %v", got)
	}
}
