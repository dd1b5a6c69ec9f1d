package base

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/parser"
)

func (r *recorded) reopen(saved string) (*evidence.Run, error) {
	runs, err := parser.Parse(parser.Options{Dir: r.work.Dir}, parser.Log{Reader: strings.NewReader(saved)})
	if err != nil {
		return nil, err
	}
	if len(runs) != 1 {
		r.Fatalf("got %d plans to report", len(runs))
	}
	return evidence.Open(evidence.Handle(runs[0])), nil
}

func TestASavedComparisonGivesTheSameReport(t *testing.T) {
	for name, vary := range map[string]func(*recorded){
		"three plans":    func(*recorded) {},
		"two plans":      func(r *recorded) { r.logs["upgraded"] = "broken" },
		"no other plans": func(r *recorded) { r.checkoutErr = planner.ErrRemote },
	} {
		r := pullRequest(t)
		vary(r)
		live := r.run()
		saved, err := r.reopen(r.saved.String())
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(sinceOf(live), sinceOf(saved)) + cmp.Diff(live.Warnings, saved.Warnings); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if saved.Position != live.Position || saved.Total != live.Total {
			t.Errorf("%s: got run %d of %d", name, saved.Position, saved.Total)
		}
	}
}

// recordings cuts a saved comparison into its plans.
func recordings(saved *bytes.Buffer) []string {
	return regexp.MustCompile(`(?s).*?`+recording.End+"\n").FindAllString(saved.String(), -1)
}

func TestAComparisonThatIsNotWholeGivesNoSince(t *testing.T) {
	r, other := pullRequest(t), pullRequest(t)
	r.run()
	other.run()
	plans := recordings(&r.saved)
	own, upgraded, head := plans[0], plans[1], plans[2]
	withData := func(plan, message string, change func(data string) string) string {
		record := regexp.MustCompile(message + `:[^\n]*? data="?([^"\s]*)`).FindStringSubmatch(plan)
		data, _ := base64.StdEncoding.DecodeString(record[1])
		return strings.Replace(plan, record[1], base64.StdEncoding.EncodeToString([]byte(change(string(data)))), 1)
	}
	cut := func(data string) string { return data[:len(data)/2] }
	without := func(field string) string {
		return withData(head, recording.Base, func(data string) string { return strings.Replace(data, field, "other", 1) })
	}
	for name, damaged := range map[string][]string{
		"the work tree's plan alone":  {head},
		"a plan is missing":           {upgraded, head},
		"another comparison's plan":   {recordings(&other.saved)[0], upgraded, head},
		"a plan is cut off":           {own[:strings.LastIndex(cut(own), "\n")+1], upgraded, head},
		"a plan is damaged":           {withData(own, recording.Plan, cut), upgraded, head},
		"the work tree's is damaged":  {own, upgraded, withData(head, recording.Plan, cut)},
		"the comparison is damaged":   {own, upgraded, withData(head, recording.Base, cut)},
		"the comparison is missing":   {own, upgraded, strings.Replace(head, recording.Base, "other", 1)},
		"no list of hidden edits":     {own, upgraded, without("rewritten")},
		"no list of unverified plans": {own, upgraded, without("unverified")},
	} {
		run, err := r.reopen(strings.Join(damaged, ""))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		saysSo := slices.ContainsFunc(run.Warnings, func(w string) bool { return strings.Contains(w, "is not whole") })
		if run.Base != nil || len(run.Earlier) > 0 || !saysSo {
			t.Errorf("%s: got the base %v, and the warnings %q", name, run.Base, run.Warnings)
		}
	}
	if _, err := r.reopen(own + upgraded); err == nil {
		t.Error("the base revision's plan passes for the work tree's")
	}
}
