package plantext

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

var renderers = []string{"terraform-1.3.9", "terraform-1.15.5", "opentofu-1.11.5"}

func TestEveryShapeOfValue(t *testing.T) {
	for _, name := range renderers {
		t.Run(name, func(t *testing.T) { agrees(t, filepath.Join(fixtures.Unpack(t, "plan-texts"), name)) })
	}
}

func TestColourAndPrefixesChangeNothing(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-texts")
	texts := map[string][2][]byte{}
	for _, name := range renderers {
		texts[name] = [2][]byte{readFile(t, dir, name+".txt"), readFile(t, dir, name+".colour")}
	}
	forget := readFile(t, fixtures.Unpack(t, "log-forms"), "forget.txt")
	texts["forget"] = [2][]byte{forget, forget}
	for name, text := range texts {
		want := onlyPlan(t, text[0])
		// The text in colour is that of `terraform show`, which refreshes nothing.
		if name != "forget" {
			want.Refreshed = nil
		}
		for _, prefix := range []string{
			"%.0s", "2031-03-01T00:00:00.%07sZ ", "plan\tRun plan\t2031-03-01T00:00:00.%07sZ ", "terraform-1  | %.0s", "[00:00:%s] ", "#12 0.%s ", "%s:",
		} {
			var wrapped bytes.Buffer
			for i, line := range bytes.Split(text[1], []byte("\n")) {
				fmt.Fprintf(&wrapped, prefix+"%s\r\n", fmt.Sprint(i), line)
			}
			got := onlyPlan(t, wrapped.Bytes())
			if diff := cmp.Diff(want, got, cmp.AllowUnexported(value.Value{})); diff != "" {
				t.Errorf("%s under %q (-want +got):\n%s", name, prefix, diff)
			}
		}
	}
}

func detailOf(t *testing.T, name, addr string) *evidence.Detail {
	t.Helper()
	for _, change := range onlyPlan(t, readFile(t, fixtures.Unpack(t, name), "plan.txt")).Changes {
		if string(change.Address) == addr {
			return change.Detail
		}
	}
	t.Fatalf("%s has no %s", name, addr)
	return nil
}

func TestMarksAloneAreToldFromAHiddenEdit(t *testing.T) {
	marked := detailOf(t, "quirk-perpetual", "quirk6_thing.marked")
	if len(value.Diff(marked.Prior, marked.Planned)) != 0 || len(marked.PriorMarks) != 0 || fmt.Sprint(marked.PlannedMarks) != "[value]" {
		t.Errorf("marked: %+v", marked)
	}
	edited := detailOf(t, "quirk-lookalikes", "quirk6_thing.marked_and_edited")
	if value.Equal(edited.Prior.Field("value"), edited.Planned.Field("value")) {
		t.Errorf("edited: %+v", edited)
	}
}

func TestWhitespaceChangesAreNoted(t *testing.T) {
	for addr, want := range map[string]string{"quirk_setting.json": "[policy]", "quirk_setting.newline": "[script]", "quirk_setting.yaml": "[]"} {
		if got := fmt.Sprint(detailOf(t, "quirk-perpetual", addr).WhitespaceOnly); got != want {
			t.Errorf("%s: got %s, want %s", addr, got, want)
		}
	}
}

func TestACutResourceIsAFragment(t *testing.T) {
	text := readFile(t, fixtures.Unpack(t, "log-forms"), "plan.txt")
	plan := readPlans(text[:bytes.Index(text, []byte("~ size"))])[0]
	last := plan.Changes[len(plan.Changes)-1]
	if plan.Whole || last.Address != "quirk_thing.edited" || !last.Detail.Fragment || plan.Changes[0].Detail.Fragment {
		t.Errorf("plan %+v ends with %+v", plan, last)
	}
}

func TestEachPlanOfAStreamIsKeptApart(t *testing.T) {
	changes := readFile(t, fixtures.Unpack(t, "log-forms"), "plan.txt")
	clean := readFile(t, fixtures.Unpack(t, "clean-legacy-warnings"), "plan.txt")
	var sizes []int
	for _, plan := range readPlans(slices.Concat(changes, clean, changes)) {
		sizes = append(sizes, len(plan.Changes))
	}
	if !slices.Equal(sizes, []int{5, 0, 5}) {
		t.Errorf("got plans of %v changes", sizes)
	}
}

const oneUpdate = "  # a.b will be updated in-place\n  ~ resource \"a\" \"b\" {\n%s\n    }\n\nPlan: 0 to add, 1 to change, 0 to destroy.\n"

func TestChangesOutsideTerraformAreNoChanges(t *testing.T) {
	drift := "  # a.c has changed\n  ~ resource \"a\" \"c\" {\n      ~ size = 1 -> 2\n    }\n"
	plan := onlyPlan(t, fmt.Appendf([]byte(drift), oneUpdate, "      ~ size = 2 -> 1"))
	if notes := plan.Drifted["a.c"]; len(plan.Changes) != 1 || len(notes) != 1 || notes[0].Path.String() != "size" || notes[0].Now.Text != "2" {
		t.Errorf("got %+v", plan)
	}
}

func TestWhatIsTooDeepOrTooLongIsSkipped(t *testing.T) {
	for _, body := range []string{strings.Repeat("      ~ a = {\n", 10*value.MaxDepth), strings.Repeat("      + a = 1\n", maxLines)} {
		if plan := onlyPlan(t, fmt.Appendf(nil, oneUpdate, body)); plan.Skipped != 1 || plan.Changes[0].Detail != nil {
			t.Errorf("skipped %d", plan.Skipped)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, resource := range bytes.SplitAfter(readFile(f, fixtures.Unpack(f, "plan-texts"), "terraform-1.15.5.txt"), []byte("\n    }\n")) {
		f.Add(resource)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, plan := range readPlans(text) {
			for _, change := range plan.Changes {
				if change.Detail == nil {
					continue
				}
				for _, state := range []value.Value{change.Detail.Prior, change.Detail.Planned} {
					state.Walk(func(path value.Path, v value.Value) bool {
						lacksKeys := v.Kind == value.Map && len(v.Keys()) != len(v.Items())
						isContainer := v.Kind == value.Map || v.Kind == value.List || v.Kind == value.Document
						if lacksKeys || (!isContainer && len(v.Items()) > 0) {
							t.Errorf("%s is malformed: %+v", path, v)
						}
						return true
					})
				}
			}
		}
	})
}
