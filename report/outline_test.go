package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

var forPeople = []Layout{asTable, asMarkdown, asComment}

func since(c document.Change, since diagnose.Since) document.Change {
	c.Since = since
	return c
}

func TestOnlyProofClearsAnyone(t *testing.T) {
	proved := edit("lab_thing.a", evidence.Update)
	guessed := edit("lab_thing.b", evidence.Update)
	guessed.Proved = false
	drifted := guessed
	drifted.Address, drifted.Verdict = "lab_thing.c", diagnose.Drift

	for _, layout := range forPeople {
		sure := written(t, layout, documentOf(proved))
		expect(t, sure, "Nothing here is noise.")
		refuse(t, sure, "--unedited", "not proved")

		report := documentOf(proved, guessed, drifted)
		unsure := written(t, layout, report)
		expect(t, unsure, "real, not proved", "drift, not proved")
		refuse(t, unsure, "Nothing here is noise", "not at fault", "Do not file")
		if offers := strings.Count(unsure, "--unedited"); offers != 1 {
			t.Errorf("%d offers in:\n%s", offers, unsure)
		}

		refuse(t, written(t, layout, documentOf(since(guessed, diagnose.SinceBase))), "--unedited", "Nothing here is noise")

		report.Unedited = true
		refuse(t, written(t, layout, report), "--unedited")
		refuse(t, written(t, layout, documentOf(drifted)), "--unedited", "Nothing here is noise")
	}
}

func TestASuspectWithNoOriginClearsNeitherSide(t *testing.T) {
	c := noise("lab_thing.a")
	c.Verdict, c.Proved, c.Origin, c.Stage = diagnose.Suspect, false, "", ""
	for _, layout := range forPeople {
		got := written(t, layout, documentOf(c))
		expect(t, got, "your configuration or acme/lab")
		refuse(t, got, "other than the provider")
	}
}

func TestAPlanThatOnlyTouchesTheStateSaysWhatItDoes(t *testing.T) {
	gone := document.Attribute{Planned: redact.Value{Value: value.Of(value.Null)}}
	report := documentOf()
	report.StateChanges = []document.StateChange{
		{Kind: evidence.OutputChanged, Address: "output.url"},
		{Kind: evidence.Moved, Address: "lab_thing.new", From: "lab_thing.old"},
		{Kind: evidence.Imported, Address: "lab_thing.adopted"},
		{Kind: evidence.Invoked, Address: "action.lab_restart.now"},
		{Kind: evidence.Drifted, Address: "lab_thing.a", Attributes: []document.Attribute{causing("size", "s", "m")}},
		{Kind: evidence.Drifted, Address: "lab_thing.b", Attributes: []document.Attribute{gone}},
	}
	for _, layout := range forPeople {
		got := written(t, layout, report)
		expect(t, got,
			"The plan finds drift in 2 objects, invokes 1 action, imports 1 object, moves 1 object and changes 1 output.",
			"output.url", "lab_thing.old → lab_thing.new", "lab_thing.adopted", "action.lab_restart.now", `size "s" → "m"`, "deleted")
		refuse(t, got, "No changes")
	}
}

func TestAnExcerptIsNeverTakenForTheWholePlan(t *testing.T) {
	for _, report := range []*document.Report{documentOf(), documentOf(noise("lab_thing.a"))} {
		report.Excerpt = true
		for _, layout := range forPeople {
			got := written(t, layout, report)
			expect(t, got, "excerpt of a plan")
			refuse(t, got, "No changes")
		}
	}
}

func TestBesideABaseEachChangeSaysWhatItCameWith(t *testing.T) {
	upgraded := since(noise("lab_thing.upgraded"), diagnose.SinceUpgrade)
	upgraded.CameWith = &diagnose.Upgrade{Of: diagnose.ByProvider, From: "1.0.0", To: "2.0.0"}
	follower := since(knockOn("zoo_thing.follower", evidence.Update, upgraded.Address), diagnose.SinceUpgrade)
	follower.Provider = "registry.terraform.io/acme/zoo"
	report := documentOf(
		since(noise("lab_thing.old"), diagnose.SinceBase), upgraded, follower,
		since(edit("lab_thing.edited", evidence.Update), diagnose.SinceEdit),
		since(knockOn("lab_thing.late", evidence.Update, "lab_thing.old"), diagnose.SinceEdit),
	)
	report.Base = &document.Base{Ref: "main"}
	for _, layout := range forPeople {
		expect(t, written(t, layout, report), "5 changes: 2 from your edit, 2 from lab 1.0.0 → 2.0.0, 1 already in main.",
			"rewritten; already in main", "rewritten; from lab 1.0.0 → 2.0.0",
			"knock-on; from your edit")
	}
}

func TestKnownChangesAreOneLine(t *testing.T) {
	accepted := noise("lab_thing.accepted")
	follower := knockOn("lab_thing.follower", evidence.Update, accepted.Address)
	accepted.Known, follower.Known = true, true
	report := documentOf(accepted, follower, knockOn("lab_thing.fresh", evidence.Update, accepted.Address))
	report.Gone = []string{"lab_thing.ended"}
	for _, layout := range forPeople {
		got := written(t, layout, report)
		expect(t, got, "3 changes: 1 knock-on, 2 known.", "The baseline holds 2 changes.", "lab_thing.fresh", "`lab_thing.ended`")
		refuse(t, got, "lab_thing.follower", "rewritten", "Nothing here is noise")
	}
	report.Changes[0].Action = evidence.Replace
	expect(t, written(t, asTable, report), "Applying destroys 1 object", "holds 2 changes, which would destroy 1 object.")
}

func TestEachCausingAttributeHasItsSourceBesideIt(t *testing.T) {
	at := func(line int) document.Attribute {
		attribute := causing("name", "A", "a")
		attribute.Source = &config.Source{File: "main.tf", Line: line}
		return attribute
	}
	for _, layout := range forPeople {
		expect(t, written(t, layout, documentOf(noise("lab_thing.a", at(3)), edit("lab_thing.b", evidence.Update, at(9)))),
			"main.tf:3", "main.tf:9")
		expect(t, written(t, layout, documentOf(noise("lab_thing.a", at(3)), noise("lab_thing.b", at(7)))),
			"main.tf:3", "main.tf:7")
	}
}

func TestOneLineKeepsTheEndOfAPath(t *testing.T) {
	for length := 1; length < 120; length += 7 {
		name := "lab_thing." + strings.Repeat("a", length)
		path := strings.Repeat("block_", length) + "last"
		for _, layout := range forPeople {
			got := written(t, layout, documentOf(edit(name, evidence.Update, document.Attribute{Path: value.Attr(path), Causing: true})))
			if !strings.Contains(strings.Join(strings.Fields(got), ""), "block_last") {
				t.Fatalf("the path has lost its end:\n%s", got)
			}
		}
	}
}

func TestACommentIsShortAndLeadsWithWhatItDestroys(t *testing.T) {
	report, _ := everywhere("text")
	report.Warnings = []string{"One.", "Two.", "Three."}
	report.Changes = append(report.Changes, many(3000, func(i int) document.Change {
		c := noise(fmt.Sprintf("lab_thing.n%d", i), causing(fmt.Sprint("name", i), "A", "a"))
		c.Unit = fmt.Sprint(i % 7)
		return c
	})...)
	report.Changes = append(report.Changes, since(edit("zoo_thing.last", evidence.Delete), diagnose.SinceBase))

	got := written(t, asComment, report)
	open, _, _ := strings.Cut(got, "<details>")
	if lines := strings.Count(open, "\n"); lines > 25 || !strings.HasPrefix(open, "<!-- tftrace-comment -->\n") {
		t.Errorf("%d lines, or no marker:\n%s", lines, open)
	}
	_, rows, _ := strings.Cut(open, "---|\n")
	if !regexp.MustCompile(`^\| 1.*\n.*\*\*replace\*\*.*\n.*zoo_thing.last`).MatchString(rows) {
		t.Errorf("what destroys is not first:\n%s", open)
	}
	if len(got) > 65536 || !strings.HasSuffix(got, "\n</details>\n") {
		t.Errorf("%d bytes, ending in %q", len(got), got[len(got)-40:])
	}

	destroying := documentOf(many(40, func(i int) document.Change {
		c := edit(fmt.Sprintf("lab_thing.n%d", i), evidence.Delete)
		c.Title = fmt.Sprint("cause ", i)
		return c
	})...)
	expect(t, written(t, asComment, destroying), "And 26 more, which would **destroy 26 objects**.")
}

func TestStatesAreRefusedAsAComment(t *testing.T) {
	if err := asComment.writeStates(&strings.Builder{}, nil); err == nil || !strings.Contains(err.Error(), "as markdown") {
		t.Errorf("got %v", err)
	}
}
