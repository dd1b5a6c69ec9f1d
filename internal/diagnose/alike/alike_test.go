package alike

import (
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/value"
)

var str = value.Str

func parsed(text string) value.Value {
	v, ok := value.FromJSON([]byte(text))
	if !ok {
		panic("not JSON: " + text)
	}
	return v
}

func formed(v value.Value, form value.Form) value.Value {
	v.Form = form
	return v
}

func partial(v value.Value) value.Value {
	v.Partial = true
	return v
}

func document(text string) value.Value {
	return value.DocumentOf(parsed(text))
}

func masked(text string) value.Value { return value.Value{Kind: value.Masked, Text: text} }

type pair [2]value.Value

func texts(prior, planned string) pair  { return pair{str(prior), str(planned)} }
func values(prior, planned string) pair { return pair{parsed(prior), parsed(planned)} }

// under puts two texts below a name.
func under(name, prior, planned string) pair {
	within := func(text string) value.Value { return value.MapOf(map[string]value.Value{name: str(text)}) }
	return pair{within(prior), within(planned)}
}

// samples are a kind's two tests: the noise that it catches, and the real changes that it must leave alone.
type samples struct{ noise, real []pair }

// comparers is filled by the test file beside each kind.
var comparers = map[Kind]samples{}

//nolint:unparam // The result lets a file call this outside any function.
func given(kind Kind, own samples) Kind {
	comparers[kind] = own
	return kind
}

func TestEachComparerCatchesItsNoise(t *testing.T) {
	for _, normalisation := range Normalisations {
		if len(comparers[normalisation.Kind].noise) == 0 || len(comparers[normalisation.Kind].real) == 0 {
			t.Errorf("%s lacks one of its two tests", normalisation.Kind)
		}
		for _, p := range comparers[normalisation.Kind].noise {
			if got, ok := Compare(p[0], p[1]); !ok || got.Kind != normalisation.Kind {
				t.Errorf("%s: got %+v, want %s", p, got, normalisation.Kind)
			}
		}
	}
}

func TestEachComparerLeavesRealChangesAlone(t *testing.T) {
	for kind, samples := range comparers {
		for _, p := range samples.real {
			if got, ok := Compare(p[0], p[1]); ok || got.GaveUp {
				t.Errorf("%s: %s is called %+v", kind, p, got)
			}
		}
	}
}

func (p pair) String() string {
	prior, _ := p[0].MarshalJSON()
	planned, _ := p[1].MarshalJSON()
	return fmt.Sprintf("%s -> %s", prior, planned)
}

func TestWhatIsNotSeenIsNotAlike(t *testing.T) {
	unknown, list := value.Of(value.Unknown), value.ListOf
	for _, p := range []pair{
		texts("a", "a"), {{}, str("")}, {unknown, parsed(`null`)}, {masked("a"), masked("A")}, {masked(""), parsed(`null`)},
		{list(unknown, str("a")), list(unknown, str("A"))}, {list(masked("x"), str("a")), list(masked("y"), str("A"))},
		{partial(parsed(`{"a":"x"}`)), parsed(`{"a":"X","b":null}`)}, {formed(parsed(`[1,2]`), value.Set), parsed(`[2,1]`)},
	} {
		if got, ok := Compare(p[0], p[1]); ok {
			t.Errorf("%s is called %+v", p, got)
		}
	}
	if got, _ := Compare(list(masked("x"), str("a")), list(masked("x"), str("A"))); got.Kind != LetterCase {
		t.Errorf("beside an unchanged masked value: %+v", got)
	}
}

func TestKindsAndDescriptions(t *testing.T) {
	for _, c := range []struct {
		pair
		kinds []Kind
		want  string
	}{
		{texts("A", "a"), []Kind{LetterCase}, "differs in letter case"},
		{texts("A.io.\n", "a.io"), []Kind{LetterCase, TrailingDot, Whitespace}, "differs in letter case and a trailing dot and surrounding whitespace or line ends"},
		{texts(`{"a":1,"b":2}`, `{"b":2, "a":1}`), []Kind{JSONFormat}, "same JSON, other key order"},
		{texts(`{"a":1}`, `{"a": 1}`), []Kind{JSONFormat}, "same JSON, other spacing"},
		{texts(`[1,2]`, `[2,1]`), []Kind{Order, JSONFormat}, "same JSON but for the order of elements"},
		{texts(`"A.io."`, "a.io"), []Kind{LetterCase, Quotes, TrailingDot}, "differs in letter case and surrounding quotes and a trailing dot"},
		{texts("2001:db8:0::1/128", "2001:db8::1"), []Kind{HostMask, IPv6}, "differs in the mask of a single address and the format of an IPv6 address"},
		{texts("eyJhIjogMX0=", `{"a":1}`), []Kind{Base64, JSONFormat}, "differs in base64 encoding and JSON formatting"},
		{texts("ips: [10.0.0.1/32]\n", "ips: 10.0.0.1\n"), []Kind{OneElement, HostMask, YAMLFormat},
			"same YAML but for a list around a single value and the mask of a single address"},
		{texts("a: 1\n", "{a: 1}"), []Kind{YAMLFormat}, "same YAML, other formatting"},
		{pair{formed(parsed(`["b","A"]`), value.Set), parsed(`["a","b"]`)}, []Kind{LetterCase}, "differs in letter case"},
	} {
		if got, _ := Compare(c.pair[0], c.pair[1]); !slices.Equal(got.Kinds, c.kinds) || got.Description != c.want {
			t.Errorf("%s: got %+v, want %v %q", c.pair, got, c.kinds, c.want)
		}
	}
}

func TestLargeListsFitTheBudget(t *testing.T) {
	prior, planned := value.ListOf(), value.ListOf()
	for i, shuffled := range rand.New(rand.NewSource(1)).Perm(50_000) {
		prior = prior.Append(str(fmt.Sprintf("host%d.example.com.", i)))
		planned = planned.Append(str(fmt.Sprintf("HOST%d.example.com", shuffled)))
	}
	if got, _ := Compare(prior, planned); !slices.Equal(got.Kinds, []Kind{Order, LetterCase, TrailingDot}) {
		t.Errorf("got %+v", got)
	}
}

func TestAliasBombsExhaustTheBudget(t *testing.T) {
	bomb := "k0: &k0 [x, x]\n"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("k%d: &k%d [*k%d, *k%d]\n", i, i, i-1, i-1)
	}
	for _, text := range []string{bomb, "a: &a [*a]\nb: 1\n"} {
		if got, ok := Compare(str(text), str(strings.Replace(text, ": ", ":  ", 1))); ok || !got.GaveUp {
			t.Errorf("got %+v", got)
		}
	}
}

func FuzzAlike(f *testing.F) {
	for _, samples := range comparers {
		for _, p := range slices.Concat(samples.noise, samples.real) {
			f.Add(p[0].Text, p[1].Text)
		}
	}
	f.Fuzz(func(t *testing.T, prior, planned string) {
		got, ok := Compare(str(prior), str(planned))
		if ok && (prior == planned || got.Kind != got.Kinds[0] || got.Description == "") {
			t.Errorf("got %+v", got)
		}
		if ok && got.Kind.Quantity() && len(strings.TrimSpace(prior)) > 2*maxQuantity {
			t.Errorf("a long text may be printed as %s", got.Kind)
		}
		// Only a subset and a version have a direction, and only lists are paired greedily.
		directed := slices.ContainsFunc(got.Kinds, func(k Kind) bool {
			return k == ServerAdded || k == Version || k == Order || k == ZerosDropped || k == ResolvedName
		})
		if _, back := Compare(str(planned), str(prior)); ok && !back && !directed {
			t.Errorf("%+v holds in one direction only", got)
		}
	})
}
