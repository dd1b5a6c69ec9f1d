package plantext

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/planjson"
)

func readFile(t testing.TB, elem ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func readPlans(text []byte) (plans []*Plan) {
	reader := Reader{Begin: func(plan *Plan) { plans = append(plans, plan) }}
	_ = framing.Scan(bytes.NewReader(text), func(line *framing.Line) {
		if line.Level == framing.Console {
			reader.Line(line.Head)
		}
	})
	reader.Close()
	return plans
}

func onlyPlan(t *testing.T, text []byte) *Plan {
	t.Helper()
	plans := readPlans(text)
	if len(plans) != 1 || !plans[0].Whole {
		t.Fatalf("want one whole plan, got %+v", plans)
	}
	return plans[0]
}

func TestTextAgreesWithJSON(t *testing.T) {
	for _, name := range append(fixtures.Names(), "log-forms") {
		t.Run(name, func(t *testing.T) { agrees(t, filepath.Join(fixtures.Unpack(t, name), "plan")) })
	}
}

// agrees checks STEM.txt against STEM.json.
func agrees(t *testing.T, stem string) {
	plan, err := planjson.Parse(readFile(t, stem+".json"))
	if err != nil {
		t.Fatal(err)
	}
	shown := map[evidence.Key]*evidence.Resource{}
	for _, change := range onlyPlan(t, readFile(t, stem+".txt")).Changes {
		shown[change.Key()] = change
	}
	for _, want := range plan.Resources {
		got := shown[want.Key()]
		delete(shown, want.Key())
		switch {
		case got == nil && !want.Action.Changes():
		case got == nil || got.Detail == nil:
			t.Errorf("%s was not read", want.Address)
		case got.Detail.Fragment || !got.Detail.MarksKnown:
			t.Errorf("%s was not read whole", want.Address)
		case got.Action != want.Action || got.Reason != want.Reason || got.CreateFirst != want.CreateFirst:
			t.Errorf("got %+v, want %+v", got, want)
		default:
			sameDetail(t, got, want.Detail)
		}
	}
	for key := range shown {
		t.Errorf("%s is not in the JSON", key.Address)
	}
}

func sameDetail(t *testing.T, resource *evidence.Resource, want *evidence.Detail) {
	got := resource.Detail
	for side, pair := range map[string][2]value.Value{"prior": {got.Prior, want.Prior}, "planned": {got.Planned, want.Planned}} {
		if !value.Fits(pair[0], pair[1]) {
			t.Errorf("%s: the %s value does not fit", resource.Address, side)
		}
		for i, key := range pair[0].Keys() {
			if view, full := pair[0].Items()[i], pair[1].Field(key); !shows(view, full) {
				t.Errorf("%s: %s %s is %+v, want %+v", resource.Address, side, key, view, full)
			}
		}
	}
	if !resource.Action.Compares() {
		return
	}
	for _, d := range value.Diff(want.Prior, want.Planned) {
		top := value.Attr(d.Path.Top())
		hidden := value.Roughly(d.Before, d.After) && !d.After.Contains(value.Unknown) && (d.Before.Empty() || d.After.Empty())
		if !hidden && len(value.Diff(got.Prior.At(top), got.Planned.At(top))) == 0 && !slices.ContainsFunc(got.WhitespaceOnly, top.Overlaps) {
			t.Errorf("%s: no change is seen at %s", resource.Address, d.Path)
		}
	}
	for _, path := range want.ReplacePaths {
		// Terraform prints no remark for this object of a dynamic type.
		if !slices.ContainsFunc(got.ReplacePaths, path.Overlaps) && resource.Address != "terraform_data.triggered" {
			t.Errorf("%s: %s is not seen to force replacement", resource.Address, path)
		}
	}
	for _, path := range got.ReplacePaths {
		if !slices.ContainsFunc(want.ReplacePaths, path.Overlaps) {
			t.Errorf("%s: %s does not force replacement", resource.Address, path)
		}
	}
	for _, path := range got.Marks() {
		if !slices.ContainsFunc(want.Marks(), path.Overlaps) {
			t.Errorf("%s: %s is not sensitive", resource.Address, path)
		}
	}
}

// shows is stricter than value.Fits: it also looks at kinds, and into lists and documents.
func shows(view, full value.Value) bool {
	switch view.Kind {
	case value.Masked:
		return true
	case value.Null, value.Missing:
		return full.Empty() || full.Kind == value.Missing
	case value.Document:
		content, ok := full.Content()
		return ok && shows(view.Items()[0], content)
	case value.String:
		if full.Unset() {
			return view.Text == ""
		}
		return full.Kind == value.String && value.Fits(view, full)
	case value.List:
		// The printed plan cannot tell a single block, such as timeouts, from a list of one.
		if full.Kind == value.Map && len(view.Items()) == 1 {
			return view.Items()[0].Kind == value.Map && shows(view.Items()[0], full)
		}
		if full.Unset() {
			return len(view.Items()) == 0
		}
		sizeFits := view.Partial || len(view.Items()) == len(full.Items())
		return full.Kind == value.List && sizeFits && !slices.ContainsFunc(view.Items(), func(item value.Value) bool {
			return !slices.ContainsFunc(full.Items(), func(other value.Value) bool { return shows(item, other) })
		})
	case value.Map:
		return full.Kind == value.Map && !slices.ContainsFunc(value.UnionKeys(view, full), func(key string) bool {
			return view.Field(key).Present() && !shows(view.Field(key), full.Field(key))
		})
	default:
		return view.Kind == full.Kind && view.Text == full.Text
	}
}

func actions(plan *Plan) map[string]evidence.Action {
	found := map[string]evidence.Action{}
	for _, change := range plan.Changes {
		if change.Detail != nil {
			found[strings.TrimSpace(string(change.Address)+" "+change.Deposed)] = change.Action
		}
	}
	return found
}

func TestLogForms(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	usual := func(dropped evidence.Action, added bool) map[string]evidence.Action {
		want := map[string]evidence.Action{
			"quirk_setting.respelled": evidence.Update, "quirk_thing.edited": evidence.Update,
			"quirk_thing.replaced": evidence.Replace, "quirk_thing.dropped": dropped,
		}
		if added {
			want["quirk_thing.added"] = evidence.Create
		}
		return want
	}
	for name, want := range map[string]map[string]evidence.Action{
		"terraform-0.12.31.txt": usual(evidence.Delete, true), "terraform-0.13.7.txt": usual(evidence.Delete, true),
		"debug-console.log": usual(evidence.Delete, true), "forget.txt": usual(evidence.Forget, true),
		"moved-import.txt": usual(evidence.Delete, false),
	} {
		t.Run(name, func(t *testing.T) {
			plan := onlyPlan(t, readFile(t, dir, name))
			if diff := cmp.Diff(want, actions(plan)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if ttl := plan.Changes[0].Detail.Planned.Field("ttl"); ttl.Text != "24h" {
				t.Errorf("ttl is %+v", ttl)
			}
		})
	}
	deposed := onlyPlan(t, readFile(t, dir, "deposed.txt")).Changes
	if len(deposed) != 2 || deposed[0].Deposed != "" || len(deposed[1].Deposed) != 8 || deposed[1].Detail.Prior.ID() != "blue" {
		t.Errorf("deposed: %+v", deposed)
	}
}
