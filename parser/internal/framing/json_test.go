package framing

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func documentsIn(t testing.TB, text string) (documents []string) {
	t.Helper()
	err := Scan(strings.NewReader(text), func(line *Line) {
		if line.Document != nil {
			documents = append(documents, string(line.Document))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func TestADocumentIsFoundOnlyWhereItIsNoValue(t *testing.T) {
	const plan = `{"format_version":"1.2","pattern":"^[[:a]\"}"}`
	const record = "2026-03-01T10:00:00.000Z [DEBUG] provider.a: response:\n"
	for text, want := range map[string][]string{
		plan + " and some words\n":            {plan},
		"\x1b[0mjob 7: " + plan:               {plan},
		"{\n  \"format_version\": 1,\nError:": {`{"format_version": 1,`},
		record + "  | " + plan:                nil,
		"      + content = " + plan:           nil,
		"            " + plan:                 nil,
		"::debug::stdout: " + plan:            nil,
		"{\n  \"Statement\": []\n}\n":         nil,
	} {
		if got := documentsIn(t, text); !slices.Equal(got, want) {
			t.Errorf("in %q: got %q, want %q", text, got, want)
		}
	}
}

// Whatever JSON is left open, the words of a printed plan below it are never swallowed.
func FuzzJoinJSON(f *testing.F) {
	f.Add("{\n \"format_version\": [\n")
	f.Add("x {\"@level\": \"info\",\nx \"@message\": \"a\"}")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("another encoding")
		}
		documents := documentsIn(t, text+"\nPlan: 1 to add, 0 to change, 0 to destroy. QED\n")
		for _, document := range documents {
			if strings.HasSuffix(document, "to destroy. QED") && !strings.Contains(text, "Plan:") {
				t.Errorf("swallowed into %q", document)
			}
		}
	})
}
