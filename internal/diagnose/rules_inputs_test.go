package diagnose

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
)

// in gives the plan a configuration: the text of main.tf, then the names and texts of other files.
func (s testPlan) in(t *testing.T, main string, others ...string) testPlan {
	t.Helper()
	dir := t.TempDir()
	for files := append([]string{"main.tf", main}, others...); len(files) > 0; files = files[2:] {
		if err := os.WriteFile(filepath.Join(dir, files[0]), []byte(files[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tree := config.Open(dir, s.Run, nil)
	s.options.Configuration = func() *config.Tree { return tree }
	return s
}

func thing(arguments string) string { return "resource \"lab_thing\" \"a\" {\n" + arguments + "\n}\n" }

const stampedProvider = "provider \"lab\" {\n default_tags {\n tags = { At = timestamp(), Team = \"red\" }\n }\n}\n"

// refiled is an object whose refresh put a tag under its own tags, which the plan drops.
func refiled(key, storedAll string) testPlan {
	tags := `"tags":{"Name":"a","` + key + `":"red"},"tags_all":{"Name":"a","` + key + `":"red"}`
	const own = `"tags":{"Name":"a"}`
	return update(own+`,"tags_all":`+storedAll, tags, own+`,"tags_all":null`, own+`,"tags_all":{"Name":"a"}`)
}

func TestTheFunctionBehindAValueIsNamed(t *testing.T) {
	const inherited = `{"Name":"a","Team":"red"}`
	const then, now = `"a":"2031-01-01T00:00:00Z"`, `"a":"2031-01-02T00:00:00Z"`
	besideAChange := func() testPlan { return unknownInput().beside(replacedDependency(), chain) }
	for name, c := range map[string]struct {
		testPlan    testPlan
		want, place string
	}{
		"through a local": {
			unknownInput().in(t, "locals {\n b = uuid()\n}\n"+thing("a = local.b")), "proved real unstable-input", "uuid main.tf:2",
		},
		"in a printed plan":     {unknownInput().printed().in(t, thing(`a = bcrypt("x")`)), "real unstable-input", "bcrypt main.tf:2"},
		"known in the plan":     {edit(then, now).in(t, thing("a = plantimestamp()")), "real unstable-input", "plantimestamp main.tf:2"},
		"beside another change": {besideAChange().in(t, thing("a = timestamp()")), "proved real unstable-input", "timestamp main.tf:2"},
		"in another argument":   {besideAChange().in(t, thing("a = lab_other.b.id\nb = uuid()")), "knock-on", ""},
		"default tags": {
			refiled("Team", inherited).in(t, stampedProvider+thing("")), "real unstable-input", "timestamp main.tf:3",
		},
		"default tags, out of sight": {refiled("Team", inherited), "real default-or-inherited", " :0"},
		"a tag added by hand":        {refiled("Team", `{"Name":"a"}`).in(t, stampedProvider+thing("")), "drift changed-outside", ""},
		"a tag of its own that goes": {
			edit(`"tags":{"Own":"a","b":"c"}`, `"tags":{"b":"c"}`).in(t, stampedProvider+thing("")), "unknown added-or-dropped", "",
		},
	} {
		f, place := c.testPlan.finding(), ""
		if f.Shared != nil {
			place = f.Shared.Function + " " + f.Shared.At.String()
		}
		if got := c.testPlan.summary(); !strings.HasPrefix(got, c.want) || place != c.place {
			t.Errorf("%s: got %q at %q", name, got, place)
		}
		if f.Differences[0].Drifted != (f.Verdict == Drift) {
			t.Errorf("%s: drifted is %t", name, f.Differences[0].Drifted)
		}
	}
}

func TestATriggerThatMovesIsNotTheProvidersDoing(t *testing.T) {
	cases{
		"a trigger": {edit(`"triggers":{"k":"x"}`, `"triggers":{"k":"y"}`).unedited(), `real unstable-input config: triggers["k"]`},
		"a setting": {edit(`"labels":{"k":"x"}`, `"labels":{"k":"y"}`).unedited(), `suspect write-not-honoured provider apply: labels["k"]`},
	}.check(t)
}

// The MD5 of "a\n" and of "a\r\n".
const hashLF, hashCRLF = `"hash":"60b725f10c9c85c70d97880dfe8191b3"`, `"hash":"933222b19ff3e7ea5f65517ea1f7d57e"`

var _ = given(fileHash, cases{
	"nothing was edited": {edit(hashLF, hashCRLF).unedited(), "real file-hash config: hash"},
}, cases{
	"the apply answered with another": {
		edit(hashLF, hashCRLF).afterApply(hashCRLF, hashLF, true), "suspect write-not-honoured provider apply recurring: hash",
	},
	"the refresh brought another": {update(hashCRLF, hashLF, hashCRLF, hashCRLF), "drift changed-outside remote: hash"},
})

func TestTheFileBehindAHashDecides(t *testing.T) {
	hashed := func(content string) testPlan {
		return edit(hashLF, hashCRLF).in(t, thing(`hash = filemd5("${path.module}/f.txt")`), "f.txt", content)
	}
	cases{
		"other bytes":     {hashed("b\n"), "real file-hash config: hash"},
		"a CRLF checkout": {hashed("a\r\n"), "suspect line-endings config: hash"},
	}.check(t)
	for _, f := range []Finding{hashed("a\r\n").finding(), *hashed("b\n").finding().Otherwise} {
		if f.Patchable() || strings.Contains(f.Advice().Text, "{value}") {
			t.Errorf("%s advises writing the state's hash", f.Cause)
		}
	}
}

const withLF, withCRLF = `"a":"x\ny\n"`, `"a":"x\r\ny\r\n"`

var _ = given(lineEnds, cases{
	"this checkout":  {edit(withLF, withCRLF), "suspect line-endings config: a"},
	"the last apply": {edit(withCRLF, withLF), "suspect line-endings config: a"},
	"in base64":      {edit(`"a":"aGVsbG8Kd29ybGQK"`, `"a":"aGVsbG8NCndvcmxkDQo="`), "suspect line-endings config: a"},
}, cases{
	"the API adds them": {update(withLF, withCRLF, withLF, withLF), "suspect whitespace provider read: a"},
	"a final newline":   {edit(`"a":"x"`, `"a":"x\r\n"`), "suspect whitespace provider: a"},
	"another line too":  {edit(withLF, `"a":"x\r\nz\r\n"`), "real config-edit config: a"},
})

var _ = given(importMismatch, cases{
	"another value":      {edit(one, two).with(imported), "real import-mismatch config: a"},
	"a value that stays": {edit(one, null).with(imported), "unknown import-mismatch: a"},
}, cases{
	"another format": {edit(seconds, hours).with(imported), "suspect duration-spelling provider: a"},
})

const group = `["sg-12345678"]`

// lostGroup is an object whose refresh has a under b.
func lostGroup(configuredB string) testPlan {
	const lost = `"a":[],"b":` + group
	return update(`"a":`+group+`,"b":`+group, lost, `"a":`+group+`,"b":`+configuredB, `"a":`+group+`,"b":`+group)
}

var _ = given(readElsewhere, cases{
	"under an unset argument": {lostGroup("null"), "suspect read-back-elsewhere provider read: a"},
}, cases{
	"the other is set too": {lostGroup(group), "suspect not-read-back provider read: a"},
	"it is the id": {
		update(`"a":"object-1"`, null, `"a":"object-1"`, `"a":"object-1"`), "suspect not-read-back provider read: a",
	},
	"it may be new": {update(`"a":[],"b":`+group, `"a":[],"b":`+group, `"a":`+group+`,"b":null`, `"a":`+group+`,"b":`+group), "unknown added-or-dropped: a"},
})

var _ = given(forcedThoughEqual, cases{
	"equal on both sides": {
		update(`"a":true,"b":1`, `"a":true,"b":1`, `"a":null,"b":null`, `"a":true,"b":"?"`).forcedBy("a"), "unknown forced-by-equal-value: a",
	},
}, cases{
	"beside a taint": {edit(one, one).forcedBy("a").because(evidence.Tainted), "proved real tainted config:"},
})

func overridden(written string) testPlan {
	const held = `"a":"0.4.0","b":1`
	return update(held, held, `"a":"`+written+`","b":null`, `"a":"0.4.0","b":"?"`)
}

var _ = given(plannedOtherwise, cases{
	"another value": {overridden("1.0.0"), "suspect planned-against-config provider plan: a b"},
}, cases{
	"another format": {overridden("v0.4.0"), "suspect provider-plans-unknown provider plan: b"},
})
