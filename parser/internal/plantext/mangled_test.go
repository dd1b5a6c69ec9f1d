package plantext

import (
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// recorded returns real plans that hold every shape of value between them.
func recorded(t testing.TB) map[string]string {
	texts := map[string]string{}
	for _, name := range renderers {
		texts[name] = string(readFile(t, fixtures.Unpack(t, "plan-texts"), name+".txt"))
	}
	forms := fixtures.Unpack(t, "log-forms")
	for _, name := range []string{"terraform-0.12.31.txt", "forget.txt", "moved-import.txt", "deposed.txt"} {
		texts[name] = string(readFile(t, forms, name))
	}
	texts["perpetual"] = string(readFile(t, fixtures.Unpack(t, "quirk-perpetual"), "plan.txt"))
	return texts
}

type mangling func(string) string

func replacing(pattern, with string) mangling {
	compiled := regexp.MustCompile("(?m)" + pattern)
	return func(text string) string { return compiled.ReplaceAllString(text, with) }
}

// outsideHeredocs leaves the lines of a string alone, as tools that look for `name =` mostly do.
func outsideHeredocs(mangle mangling) mangling {
	return func(text string) string {
		lines := strings.Split(text, "\n")
		end := ""
		for i, line := range lines {
			if !strings.HasPrefix(line, end) {
				continue
			}
			lines[i], end = mangle(line), ""
			if strings.Contains(line, "<<-EOT") || strings.Contains(line, "<<~EOT") {
				end = strings.Repeat(" ", len(line)-len(strings.TrimLeft(line, " +-~"))) + "EOT"
			}
		}
		return strings.Join(lines, "\n")
	}
}

// layouts move the signs and blanks of a plan.
var layouts = map[string]mangling{
	"as printed":         func(text string) string { return text },
	"signs in column 0":  outsideHeredocs(replacing(`^( +)([-+~]) `, "$2$1 ")),
	"! for ~":            outsideHeredocs(replacing(`^( +)~ `, "!$1 ")),
	"!~ for ~":           outsideHeredocs(replacing(`^( +)~ `, "!~$1")),
	"two columns left":   replacing(`^  `, ""),
	"four columns right": replacing(`^`, "    "),
	"headings flush":     replacing(`^  (# \S+\.\S+ (will|must|is) )`, "$1"),
	"tabs":               replacing(`^        `, "\t\t"),
	"no empty lines":     outsideHeredocs(replacing(`^$`, " ")),
	"no padding":         outsideHeredocs(replacing(`^( *[-+~]? *\w+) +=`, "$1 =")),
	"no-break spaces":    replacing(`  `, "\u00a0 "),
}

// wrappings change each line, or what surrounds the plan.
var wrappings = map[string]mangling{
	"quoted":       replacing(`^`, "> "),
	"quoted twice": replacing(`^`, ">> "),
	"timed":        replacing(`^`, "2031-03-01T00:00:00.1234567Z "),
	"escaped":      html.EscapeString,
	"CRLF":         replacing(`$`, "\r"),
	"in a report": func(text string) string {
		return "### Configuration\n```hcl\nresource \"a\" \"b\" {\n  c = 1\n}\n```\n### Actual behavior\n```\n" + text +
			"```\n### Expected behavior\nNo changes. Your infrastructure matches the configuration.\n"
	},
	"in a comment": func(text string) string {
		const summary = "Plan: 1 to add, 0 to change, 0 to destroy.\n"
		return summary + "<details>\n\n```diff\n" + text + "```\n</details>\n" + summary
	},
}

func pick(random *rand.Rand, manglings map[string]mangling) (string, mangling) {
	names := slices.Sorted(maps.Keys(manglings))
	name := names[random.IntN(len(names))]
	return name, manglings[name]
}

func TestAMangledPlanReadsAsTheCleanOne(t *testing.T) {
	for name, text := range recorded(t) {
		want := onlyPlan(t, []byte(text))
		random := rand.New(rand.NewPCG(1, 2))
		for _, layout := range slices.Sorted(maps.Keys(layouts)) {
			for range 4 {
				wrapping, wrap := pick(random, wrappings)
				plans := readPlans([]byte(wrap(layouts[layout](text))))
				if !reflect.DeepEqual([]*Plan{want}, plans) {
					diff := cmp.Diff([]*Plan{want}, plans, cmp.AllowUnexported(Problem{}, value.Value{}))
					t.Fatalf("%s, %s, %s (-want +got):\n%s", name, layout, wrapping, diff)
				}
			}
		}
	}
}

// exactOrFlagged fails for a change that is neither read as in the clean plan nor flagged. It counts those that are
// read so.
func exactOrFlagged(t *testing.T, how string, want *Plan, plans []*Plan) (confirmed int) {
	t.Helper()
	for _, plan := range plans {
		for _, got := range plan.Changes {
			if got.Detail == nil || got.Detail.Fragment {
				continue
			}
			same := func(clean *evidence.Resource) bool {
				return clean.Action == got.Action && reflect.DeepEqual(clean.Detail, got.Detail)
			}
			if !slices.ContainsFunc(want.Changes, same) {
				t.Fatalf("%s: %s is misread", how, got.Address)
			}
			confirmed++
		}
	}
	return confirmed
}

func TestWhatLosesInformationIsReadOrFlagged(t *testing.T) {
	for how, mangle := range map[string]mangling{
		"flush":        replacing(`^ +`, ""),
		"curly quotes": outsideHeredocs(replacing(`^([^"]*)"([^"\\]*)"([^"]*)$`, "$1“$2”$3")),
		"no headings":  replacing(`^ +# \S+\.\S+ .*(will|must) .*$`, ""),
		"no #":         replacing(`^ +# (\S+\.\S+ (will|must) )`, "$1"),
	} {
		confirmed, all := 0, 0
		for name, text := range recorded(t) {
			want := onlyPlan(t, []byte(text))
			confirmed += exactOrFlagged(t, name+", "+how, want, readPlans([]byte(mangle(text))))
			all += len(want.Changes)
		}
		if confirmed < all/3 {
			t.Errorf("%s: only %d of %d changes are read", how, confirmed, all)
		}
	}
}

func TestAPlanThatIsCutAnywhereIsReadOrFlagged(t *testing.T) {
	for name, text := range recorded(t) {
		want := onlyPlan(t, []byte(text))
		random := rand.New(rand.NewPCG(3, 4))
		for range 60 {
			end := random.IntN(strings.LastIndex(text, "Plan: "))
			start := random.IntN(end + 1)
			how := fmt.Sprintf("%s, cut after %q", name, text[max(start, end-80):end])
			plans := readPlans([]byte(text[start:end]))
			exactOrFlagged(t, how, want, plans)
			if slices.ContainsFunc(plans, func(plan *Plan) bool { return plan.Whole }) {
				t.Fatalf("%s passes for a whole plan", how)
			}
		}
	}
}
