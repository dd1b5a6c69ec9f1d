package alike

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/value"
)

// manifest returns YAML of at least the size.
func manifest(size int, indent string, lastPort int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, "service-%d:\n\timage: registry.example.com/team/service-%[1]d\n", i)
	}
	fmt.Fprintf(&text, "last:\n\tport: %d\n", lastPort)
	return strings.ReplaceAll(text.String(), "\t", indent)
}

func listOf(count int, element func(i int) string) value.Value {
	list := value.ListOf()
	for i := range count {
		list = list.Append(str(element(i)))
	}
	return list
}

func TestLargeValuesAreDecided(t *testing.T) {
	const count, large = 20_000, 1<<20 + 1
	yaml := manifest(large, " ", 80)
	rules := func(order func(int) int, last string) string {
		var all []string
		for i := range count {
			all = append(all, fmt.Sprintf(`{"n":%d,"to":["a","b"]}`, order(i)))
		}
		return "[" + strings.Join(all, ",") + `,"` + last + `"]`
	}
	forwards, backwards := func(i int) int { return i }, func(i int) int { return count - 1 - i }
	deep := func(inner string) string { return strings.Repeat("[0,", 150) + inner + strings.Repeat("]", 150) }
	xml := func(indent, last string) string {
		return "<all>" + strings.Repeat(indent+`<rule to="a"/>`, count) + last + "</all>"
	}
	notYAML := "a: b: c\n" + strings.Repeat("x\n", maxYAML)
	minutes := listOf(count, func(i int) string { return fmt.Sprint(i+1, "m") })
	for name, c := range map[string]struct {
		pair
		want Kind
	}{
		"YAML indented anew":       {texts(yaml, manifest(large, "  ", 80)), YAMLFormat},
		"YAML edited at its end":   {texts(yaml, manifest(large, "  ", 81)), ""},
		"XML indented anew":        {texts(xml("\n", "x"), xml("\n  ", "x")), XMLFormat},
		"XML edited at its end":    {texts(xml("\n", "x"), xml("\n  ", "y")), ""},
		"YAML in base64":           {texts(base64.StdEncoding.EncodeToString([]byte(yaml)), yaml), Base64},
		"a huge text, not YAML":    {texts(notYAML, notYAML+"y"), ""},
		"JSON reordered":           {texts(rules(forwards, "x"), rules(backwards, "x")), Order},
		"JSON reordered, edited":   {texts(rules(forwards, "x"), rules(backwards, "y")), ""},
		"deep JSON normalised":     {texts(deep(rules(forwards, "x")), deep(rules(forwards, "X"))), LetterCase},
		"deep JSON edited":         {texts(deep(rules(forwards, "x")), deep(rules(forwards, "y"))), ""},
		"each duration normalised": {pair{minutes, listOf(count, func(i int) string { return fmt.Sprint(60*(i+1), "s") })}, Duration},
		"each duration edited":     {pair{minutes, listOf(count, func(i int) string { return fmt.Sprint(60*i+1, "s") })}, ""},
	} {
		if got, ok := Compare(c.pair[0], c.pair[1]); got.Kind != c.want || ok != (c.want != "") || got.GaveUp {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
	}
}

func TestGivingUpIsSaid(t *testing.T) {
	// Formats that sort differently leave each element to be tried against all the others.
	minutes := listOf(5000, func(i int) string { return fmt.Sprint(i+1, "m") })
	seconds := listOf(5000, func(i int) string { return fmt.Sprint(60*(i+1), "s") })
	slices.Reverse(seconds.Items())
	huge := "a: " + strings.Repeat("x", maxYAML) + "\nb: 1\n"
	deep := strings.Repeat("[", value.MaxDepth+1) + strings.Repeat("]", value.MaxDepth+1)
	for name, p := range map[string]pair{
		"the budget":        {minutes, seconds},
		"the size of YAML":  texts(huge, strings.Replace(huge, ": ", ":  ", 1)),
		"the depth of JSON": texts(deep, strings.Replace(deep, "[", "[ ", 1)),
	} {
		if got, ok := Compare(p[0], p[1]); ok || !got.GaveUp || got.Kind != "" || got.Description == "" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
