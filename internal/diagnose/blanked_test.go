package diagnose

import (
	"strings"
	"testing"
)

func TestAValueThatTheReadBlankedIsNeverWrittenBack(t *testing.T) {
	const on, off, zero, stars = `"a":true`, `"a":false`, `"a":0`, `"a":"***"`
	const withoutWord = `"a":"{\"user\":1}"`
	for name, plan := range map[string]testPlan{
		"null":                     edit(null, ours),
		"an empty string":          edit(empty, ours),
		"false":                    edit(off, on),
		"zero":                     edit(zero, two),
		"a sensitive zero":         edit(zero, two).marked(),
		"a configured false":       edit(null, off),
		"stars":                    edit(stars, ours),
		"stars that nothing sets":  edit(stars, null),
		"the hash of a secret":     edit(theirs, ours).marked(),
		"a field of a JSON string": edit(withoutWord, login),
		"false after every apply":  update(on, off, on, on).afterApply(on, off, true),
	} {
		f := plan.unedited().finding()
		advice := f.Advice()
		want := keepConfigured
		if name == "zero" {
			want = keepOrRemove
		}
		if advice.Text != want || !advice.Ignore || f.Differences[0].Patch() != IgnoreOnly || f.Patchable() {
			t.Errorf("%s: %s has the patch %d, and the advice %+v", name, f.Cause, f.Differences[0].Patch(), advice)
		}
	}
	if advice := update(on, off, on, on).finding().Advice(); strings.Contains(advice.Text, "keep the new value") {
		t.Errorf("drift to false: got %q", advice.Text)
	}
}

func TestAValueThatTheAPIKeepsMayBeWritten(t *testing.T) {
	for name, plan := range map[string]testPlan{
		"another number":         edit(one, two),
		"zero in another format": edit(`"a":0`, `"a":"0"`),
		"a default of the API":   edit(`"a":true`, null),
	} {
		if f := plan.unedited().finding(); !f.Patchable() || !strings.Contains(f.Advice().Text, "{value}") {
			t.Errorf("%s: got %+v", name, f.Advice())
		}
	}
}
