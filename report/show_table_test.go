package report

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

const longARN = "arn:aws:iam::123456789012:role/service-role/application-deployment-pipeline"

// changing returns an object whose last attribute goes from one text to another.
func changing(prior, planned string) document.States {
	state := func(zone string) value.Value {
		return value.MapOf(map[string]value.Value{"arn": value.Str(longARN), "zone": value.Str(zone)})
	}
	return document.States{
		Address: "lab_thing.a", Action: evidence.Update, Provider: acme, Changed: []value.Path{value.Attr("zone")},
		Stored: state(prior), Prior: state(prior), Planned: state(planned),
		Config: state(planned).With(value.Attr("arn"), value.Of(value.Null)),
	}
}

func TestStatesStandSideBySideOnlyWhereTheyFit(t *testing.T) {
	object := changing("north", "south")
	expect(t, shown(t, Layout{Width: 160}, object),
		`attribute stored prior config planned ~ zone = "north" "south" "south" arn = "arn:`)

	narrow := shown(t, Layout{Width: 80}, object)
	expect(t, narrow, `~ zone stored, prior "north"`, `config, planned "south"`, "(config: null)")
	if strings.Index(narrow, "zone") > strings.Index(narrow, "arn") {
		t.Errorf("the path that differs is not first:\n%s", narrow)
	}
}

func TestAnElementThatStaysInAShrinkingListIsNotChanged(t *testing.T) {
	got := shown(t, asTable, document.States{
		Prior: decoded(`{"ports": [22, 443]}`), Planned: decoded(`{"ports": [22]}`), Changed: []value.Path{value.Attr("ports")},
	})
	expect(t, got, "planned ~ ports[1] 443 (missing) ports[0] 22 =")
}

func TestNoWordOfAStateIsBroken(t *testing.T) {
	for width := 40; width <= 160; width += 3 {
		got := shown(t, Layout{Width: width, Colour: true}, changing("north "+longARN, "south "+longARN))
		for _, word := range []string{"123456789012", "service", "application", "deployment", "pipeline"} {
			if count := strings.Count(got, word); count != 3 && count != 4 {
				t.Fatalf("%q stands whole %d times at %d columns:\n%s", word, count, width, got)
			}
		}
		for line := range strings.Lines(shown(t, Layout{Width: width}, changing("north "+longARN, "south "+longARN))) {
			if text.Width(line) > width {
				t.Fatalf("wider than %d: %s", width, line)
			}
		}
	}
}

func TestLongTextIsALineDiff(t *testing.T) {
	script := "#!/bin/sh\n" + strings.Repeat("echo same\n", 50)
	for name, test := range map[string]struct{ prior, planned, want string }{
		"lines":        {script + "exit 0\n", script + "exit 1\n", "echo same - exit 0 + exit 1"},
		"last blank":   {script + "exit\n", script + "exit \n", "- exit + exit·"},
		"last newline": {script + "exit\n", script + "exit", "No newline at end of file"},
		"other content": {`{"Version":"2012-10-17","Effect":"Allow","Port":1}`,
			`{"Effect":"Deny","Port":1,"Version":"2012-10-17"}`, `{ - "Effect": "Allow", + "Effect": "Deny", "Port": 1,`},
		"other order": {`{"Version":"2012-10-17","Effect":"Allow","Port":1}`,
			`{"Effect":"Allow","Version":"2012-10-17","Port":1}`, "the same JSON, in another order"},
		"other spacing": {`{"Version":"2012-10-17","Effect":"Allow","Port":1}`,
			`{"Version":"2012-10-17","Effect":"Allow","Port": 1}`, `\"Port\":·1}`},
	} {
		t.Run(name, func(t *testing.T) {
			for _, width := range []int{90, 400} {
				got := shown(t, Layout{Width: width}, changing(test.prior, test.planned))
				expect(t, got, test.want)
				if lines := strings.Count(got, "\n"); lines > 25 {
					t.Errorf("%d lines:\n%s", lines, got)
				}
			}
		})
	}
}

func TestUnmarkedStringsAreShownOnlyWhereTheMarksAreKnown(t *testing.T) {
	tableOf := func(change func(*evidence.Detail)) string {
		run := &evidence.Run{}
		resource := addUpdate(run, "plain", value.Str("ordinary"), value.Str("usual"))
		change(resource.Detail)
		report, err := composeReport([]*evidence.Run{run}, Options{ShowUnmarked: true})
		if err != nil {
			t.Fatal(err)
		}
		return written(t, asTable, report)
	}
	expect(t, tableOf(func(*evidence.Detail) {}), "ordinary", "usual")
	for _, change := range []func(*evidence.Detail){
		func(d *evidence.Detail) { d.MarksKnown = false },
		func(d *evidence.Detail) { d.PlannedMarks = []value.Path{value.Attr("plain")} },
		func(d *evidence.Detail) { d.Candidates = []evidence.Candidate{{Call: "1", States: d.States}} },
	} {
		refuse(t, tableOf(change), "ordinary", "usual")
	}
}
