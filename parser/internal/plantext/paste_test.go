package plantext

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/value"
)

// outline lists a plan's changes with their differing paths, and then its state changes.
func outline(plan *Plan) (lines []string) {
	for _, change := range plan.Changes {
		words := []string{string(change.Action), string(change.Address)}
		if detail := change.Detail; detail != nil && change.Action.Compares() {
			for _, d := range value.Diff(detail.Prior, detail.Planned) {
				words = append(words, d.Path.String())
			}
			if detail.Fragment {
				words = append(words, "FRAGMENT")
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for _, change := range plan.StateChanges {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(change.Kind, " ", change.Address, " ", change.From)))
	}
	return lines
}

func kinds(plan *Plan) (found []problemKind) {
	for _, problem := range plan.Problems {
		found = append(found, problem.problemKind)
	}
	return found
}

func TestPastes(t *testing.T) {
	const (
		title   = "# a.b will be updated in-place\n"
		opens   = "~ resource \"a\" \"b\" {\n"
		top     = title + opens
		size    = "~ size = 1 -> 2\n"
		summary = "Plan: 0 to add, 1 to change, 0 to destroy.\n"
		intro   = "Terraform will perform the following actions:\n"
	)
	sized, cut := []string{"update a.b size"}, []string{"update a.b size FRAGMENT"}
	for name, c := range map[string]struct {
		text  string
		want  []string
		kinds []problemKind
		whole bool
	}{
		"a block":               {text: top + size + "}", want: sized},
		"with its summary":      {text: top + size + "}\n" + summary, want: sized, whole: true},
		"in backticks":          {text: "I get `" + top + size + "}` each time", want: sized},
		"annotated":             {text: top + "~ size = 1 -> 2   <--- why?\n}", want: sized},
		"no heading":            {text: "~ resource \"a\" \"b\" {\n" + size + "}", want: sized, kinds: []problemKind{noHeading}},
		"no heading, no sign":   {text: "resource \"a\" \"b\" {\n" + size + "}", want: sized, kinds: []problemKind{noHeading}},
		"a time from line 2":    {text: opens + "12:00:01 " + size + "12:00:02 }", want: sized, kinds: []problemKind{noHeading}},
		"half a sign":           {text: "+" + opens[1:] + size + "}", want: []string{"replace a.b size"}, kinds: []problemKind{noHeading}},
		"no opening":            {text: title + size, want: cut, kinds: []problemKind{cutShort}},
		"not closed":            {text: top + size + "```\nAnd so on.", want: cut, kinds: []problemKind{cutShort}},
		"only the brace is cut": {text: top + size + "# (2 unchanged blocks hidden)\n", want: sized},
		"closed early":          {text: top + size + "...\n}\n~ c = 1 -> 2\n}", want: cut, kinds: []problemKind{shortened, cutShort}},
		"unchanged lines go":    {text: top + "...\n" + size + "<snip>\n}", want: sized, kinds: []problemKind{shortened}},
		"changed lines go":      {text: top + size + "~ rule {\n...\n}\n}", want: cut, kinds: []problemKind{cutShort}},
		"a block is shortened": {
			text: top + size + "- rule { ... }\n}", want: []string{"update a.b rule size FRAGMENT"}, kinds: []problemKind{cutShort},
		},
		"all lines go": {text: top + "...\n}", want: []string{"update a.b FRAGMENT"}, kinds: []problemKind{cutShort}},
		"wrapped":      {text: top + size + "~ c = \"x\"\n-> \"y\"\n}", want: cut, kinds: []problemKind{cutShort}},
		"in one line": {
			text: top[:len(top)-1] + " id = \"x\" + c = 1 }", want: []string{"update a.b FRAGMENT"}, kinds: []problemKind{cutShort},
		},
		"run together":      {text: top + size + "id = 1 + c = 1\n}", want: cut, kinds: []problemKind{cutShort}},
		"markers lost":      {text: top + size[2:] + "c = 1\n}", want: cut, kinds: []problemKind{cutShort}},
		"redacted":          {text: top + "~ size = <old size> -> ***\nid = xxx\n}", want: sized, kinds: []problemKind{redacted}},
		"redacted alike":    {text: top + "~ size = \"xxx\" -> \"xxx\"\n}", want: sized, kinds: []problemKind{redacted}},
		"twice":             {text: top + size + "}\nAgain:\n" + top + size + "}", want: sized},
		"then a part of it": {text: top + size + "}\n" + summary + "Note\n" + top + size, want: sized, whole: true},
		"twice, unlike": {
			text: top + "~ c = 1 -> 2\n}\n" + top + size + "}", want: sized, kinds: []problemKind{repeated},
		},
		"attributes alone": {
			text: "It shows\n```\n" + size + "```", want: []string{"update (unnamed).resource size FRAGMENT"}, kinds: []problemKind{noAddress},
		},
		"one line without its marker": {
			text: "zone   = \"a\" -> \"b\" # forces replacement",
			want: []string{"replace (unnamed).resource zone FRAGMENT"}, kinds: []problemKind{noAddress},
		},
		"the tail of one before": {text: "~ c = 1 -> 2\n}\n\n" + top + size + "}", want: sized},
		"a wish":                 {text: top + size + "}\nNo changes. Infrastructure is up-to-date.", want: sized},
		"an element drops a value": {
			text: top + "- rule {\n- name = \"x\" -> null\n- ttl = 0 -> null\n- to = \"y\" -> null\n}\n+ rule {\n+ name = \"x\"\n}\n}",
			want: []string{"update a.b rule[0].to rule[0].ttl"},
		},
		"an unknown heading": {
			text: "# a.b[0] will be polished\n" + opens + size + "}", want: []string{"update a.b[0] size"}, kinds: []problemKind{unlistedHeading},
		},
		"deferred": {text: "# a.b was deferred\n# (because of something)\n" + opens + size + "}", kinds: []problemKind{deferred}},
		"created, then forgotten": {
			text: " # a.b must be replaced, but the existing object will not be destroyed\n +/. resource \"a\" \"b\" {\n" + size +
				"}\nPlan: 1 to add, 0 to change, 0 to destroy.",
			want: []string{"replace a.b size"}, whole: true,
		},
		"forgotten, then created": {
			text: "# a.b must be replaced - older instance will not be destroyed (lifecycle.destroy = false)\n./+ resource \"a\" \"b\" {\n" +
				size + "}\nPlan: 1 to add, 0 to change, 0 to destroy, 1 to forget.",
			want: []string{"replace a.b size"}, whole: true,
		},
		"outputs alone": {
			text: "Changes to Outputs:\n  ~ c = [\n + 1,\n ]\n  + d = 2\n\nYou can apply this plan to save these new output values",
			want: []string{"output output.c", "output output.d"}, whole: true,
		},
		"a move and an output": {
			text: intro + "# a.c has moved to a.b\nresource \"a\" \"b\" {\n}\nPlan: 0 to add, 0 to change, 0 to destroy.\n\n" +
				"Changes to Outputs:\n  + d = 2\n\nYou can apply this plan to save these new output values",
			want: []string{"move a.b a.c", "output output.d"}, whole: true,
		},
		"invoked": {
			text: intro + "Plan: 0 to add, 0 to change, 0 to destroy. Actions: 1 to invoke.\n" +
				"  # action.a.b will be invoked\n    action \"a\" \"b\" {\n    }",
			want: []string{"invoke action.a.b"}, whole: true,
		},
		"refresh-only": {
			text: "# a.b has been deleted\n- resource \"a\" \"b\" {\n}\nThis is a refresh-only plan, so Terraform will not",
			want: []string{"drift a.b"}, whole: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			plans := readPlans([]byte(c.text))
			if len(plans) != 1 {
				t.Fatalf("got %d plans", len(plans))
			}
			got := []any{outline(plans[0]), kinds(plans[0]), plans[0].Whole}
			if diff := cmp.Diff([]any{c.want, c.kinds, c.whole}, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestWhatOnlyLooksLikeAPlanIsNone(t *testing.T) {
	for _, text := range []string{
		"resource \"a\" \"b\" {\n  version = \"~> 1 -> 2\"\n}",
		"+ resource \"a\" \"b\" {\n+   size = 1\n+ }",
		" resource \"a\" \"b\" {\n-  size = 1\n+  size = 2\n }",
		"- size = 1\n+ size = 2",
		"# main.tf is shown below\nresource \"a\" \"b\" {}",
		"I hope that a.b will be created.",
		"Terraform will perform the following actions:",
		"Plan: 0 to add, 1 to change, 0 to destroy.",
	} {
		if plans := readPlans([]byte(text)); len(plans) > 0 {
			t.Errorf("%q gives %q", text, outline(plans[0]))
		}
	}
}

func TestEveryHeadingHasItsMeaning(t *testing.T) {
	for words, want := range headings {
		text := `  # module.m["x y"].a.b[0] (deposed object 0a1b2c3d) ` + words
		if words == movedTo {
			text += " a.c"
		}
		if got := findHeading(text); got == nil || got.effect != want || got.deposed != "0a1b2c3d" || got.tentative {
			t.Errorf("%s gives %+v", text, got)
		}
	}
}

func TestMovesAndImportsAreStateChanges(t *testing.T) {
	plan := onlyPlan(t, readFile(t, fixtures.Unpack(t, "log-forms"), "moved-import.txt"))
	want := []string{
		"import quirk_thing.added", "move quirk_thing.edited quirk_thing.old_name", "move quirk_thing.untouched quirk_thing.old_place",
	}
	if diff := cmp.Diff(want, outline(plan)[len(plan.Changes):]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCodeWithAnArrowIsNoPlan(t *testing.T) {
	for _, code := range []string{`name = row -> "name"`, `label = "a -> b"`, `size = 1 -> next(2)`} {
		reader := Reader{Begin: func(*Plan) { t.Errorf("%s is read as a plan", code) }}
		reader.Line([]byte(code))
		reader.Close()
	}
}
