package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

func TestTableFitsTheScreen(t *testing.T) {
	for _, content := range []string{"環境", strings.Repeat("本番環境の名前", 20), strings.Repeat("word ", 60)} {
		report, states := everywhere(content)
		// What is there to be copied is never broken within a word.
		report.Recipes, states.Recipes, report.Changes[0].Next, report.Bisection.Constraint = nil, nil, document.Advice{}, ""
		for _, width := range []int{80, 200} {
			layout := Layout{Width: width}
			for line := range strings.Lines(written(t, layout, report) + shown(t, layout, states)) {
				if text.Width(line) > width {
					t.Errorf("wider than %d: %s", width, line)
				}
			}
		}
	}
}

func TestJapaneseKeysKeepColumnsStraight(t *testing.T) {
	got := shown(t, asTable, document.States{
		Address: "lab_thing.a", Action: evidence.Update, Provider: acme, ProviderVersion: "2.0.0",
		Prior:   decoded(`{"tags": {"env": "prod", "環境": "本番"}}`),
		Planned: decoded(`{"tags": {"env": "prod", "環境": "検証"}}`),
		Changed: []value.Path{value.Attr("tags").Child(value.Step{Kind: value.Key, Name: "環境"})},
	})
	want := `
   attribute     prior   planned
~  tags["環境"]  "本番"  "検証"
   tags["env"]   "prod"  =
`
	if !strings.Contains(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheDifferingPartIsMarked(t *testing.T) {
	padding := strings.Repeat("x", 500)
	for name, test := range map[string]struct{ prior, planned, want string }{
		"after wide characters": {"本番-Alpha", "本番-alpha", "\"本番-alpha\"\n" + text.Pad("", 36) + "^\n"},
		"trailing blank":        {"alpha", "alpha ", `"alpha·"`},
		"trailing newline":      {"alpha", "alpha\n", `"alpha\n"` + "\n" + text.Pad("", 36) + "^^\n"},
		"deep in a long value":  {padding + "A" + padding, padding + "B" + padding, "xxBxx"},
	} {
		t.Run(name, func(t *testing.T) {
			got := written(t, verbose, documentOf(noise("lab_thing.a", causing("name", test.prior, test.planned))))
			if !strings.Contains(got, test.want) {
				t.Errorf("no %q in:\n%s", test.want, got)
			}
		})
	}
}

func TestABlockThatComesOrGoesIsNotCutOff(t *testing.T) {
	const (
		ssh           = `{"description": "", "ipv6_cidr_blocks": [], "port": 22, "self": false}`
		configuredSSH = `{"description": null, "ipv6_cidr_blocks": null, "port": 22, "self": null}`
		web           = `{"description": "", "ipv6_cidr_blocks": [], "port": 443, "self": false}`
	)
	list := func(items ...string) redact.Value {
		return redact.Value{Value: decoded("[" + strings.Join(items, ",") + "]")}
	}
	tableOf := func(prior, config, planned redact.Value) string {
		return written(t, asTable, documentOf(noise("lab_thing.a",
			document.Attribute{Path: value.Attr("ingress"), Causing: true, Prior: prior, Config: config, Planned: planned})))
	}

	goes := tableOf(list(ssh, web), list(configuredSSH), list(ssh))
	expect(t, goes, "[{port = 443, self = false, …}, …] → […]")
	refuse(t, goes, "22")
	expect(t, tableOf(list(ssh), list(web, ssh), list(web, ssh)), "[…] → [{port = 443, self = false, …}, …]")
	expect(t, tableOf(list(), list(ssh), list(ssh)), "[] → [{port = 22, self = false, …}]")
}

func TestColourMarksInsteadOfCarets(t *testing.T) {
	report := documentOf(noise("lab_thing.a", causing("name", "Alpha", "alpha")))
	got := written(t, Layout{Colour: true, Verbose: true}, report)
	expect(t, got, "\"\x1b[7mA\x1b[0mlpha\"")
	refuse(t, got, "^")
	refuse(t, written(t, asTable, report), "\x1b")
}

func TestRedactedValuesAreNeverCalledEqual(t *testing.T) {
	secret := value.MapOf(map[string]value.Value{"password": masked(redact.Sensitive)})
	expect(t, shown(t, asTable, document.States{Prior: secret, Planned: secret}), "password (sensitive) (sensitive)")

	hidden := redact.Value{Value: masked(redact.Hidden)}
	attribute := document.Attribute{Path: value.Attr("name"), Causing: true, Prior: hidden, Planned: hidden,
		Description: "differs in letter case"}
	got := written(t, asTable, documentOf(noise("lab_thing.a", attribute)))
	expect(t, got, "name (hidden) differs in letter case")
	refuse(t, got, "prior, planned")
}

func TestThousandsOfInstancesAreOneEntry(t *testing.T) {
	changes := many(3000, func(i int) document.Change {
		return noise(fmt.Sprintf("lab_thing.a[%d]", i), causing("name", fmt.Sprint("A", i), fmt.Sprint("a", i)))
	})
	followers := many(3000, func(i int) document.Change {
		return knockOn(fmt.Sprintf("lab_thing.b[%d]", i), evidence.Replace, address.Instance(fmt.Sprintf("lab_thing.a[%d]", i)))
	})
	got := written(t, asTable, documentOf(append(changes, followers...)...))
	expect(t, got, "update lab_thing.a[0], lab_thing.a[1], lab_thing.a[2] and 2997 more in the first:",
		"replace └─ lab_thing.b[0], lab_thing.b[1], lab_thing.b[2] and 2997 more destroys")
	if lines := strings.Count(got, "\n"); lines >= 40 {
		t.Errorf("%d lines:\n%s", lines, got)
	}
}

func TestEditsAreOneEntryWithoutAdvice(t *testing.T) {
	long := strings.Repeat("long", 30)
	got := written(t, asTable, documentOf(
		edit("lab_thing.a", evidence.Update, causing("size", "s", "m")),
		edit("lab_thing.b", evidence.Replace, causing("zone", long, long+"er")),
		edit("lab_thing.c", evidence.Create),
	))
	expect(t, got, "1. Edited real acme/lab 1.0.0 → 2.0.0 replace lab_thing.b destroys zone",
		`update lab_thing.a size "s" → "m" create lab_thing.c`)
	refuse(t, got, "2. ", "Fix:", "Why:")
}

func TestALongCommandCanStillBePasted(t *testing.T) {
	report := documentOf()
	report.Recipes = []document.Advice{{Text: "Run:", Command: strings.Repeat("A=1 ", 17) + `tftrace show 'a["b  c"]'`}}
	if got := written(t, asTable, report); !strings.HasSuffix(got, "A=1 tftrace \\\n    show 'a[\"b  c\"]'\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAStackTraceIsCutShort(t *testing.T) {
	report := documentOf()
	report.Incomplete, report.Errors = true, []string{"panic: it broke" + strings.Repeat("\nframe", 100)}
	expect(t, written(t, asTable, report), "error panic: it broke frame", "and 89 more lines, which --format json has")
}
