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
	return value.Value{Kind: value.Document, Items: []value.Value{parsed(text)}}
}

func masked(text string) value.Value { return value.Value{Kind: value.Masked, Text: text} }

type pair [2]value.Value

func texts(prior, planned string) pair  { return pair{str(prior), str(planned)} }
func values(prior, planned string) pair { return pair{parsed(prior), parsed(planned)} }

// comparers holds the noise that each kind catches, and the real changes that it must leave alone.
var comparers = map[Kind]struct{ noise, real []pair }{
	Emptiness: {
		noise: []pair{values(`null`, `""`), values(`[]`, `null`), values(`null`, `{}`), values(`{"a":null,"b":1}`, `{"a":"","b":1}`)},
		real: []pair{
			values(`null`, `0`), values(`null`, `false`), values(`""`, `[]`), values(`{"a":""}`, `{}`), values(`[{}]`, `[]`), values(`[{}]`, `null`),
			values(`{"allow":[],"block":[{}]}`, `{"allow":[{}],"block":[]}`), values(`{"allow":null,"block":{}}`, `{"allow":{},"block":null}`),
			{parsed(`null`), formed(parsed(`{}`), value.Object)}, {parsed(`null`), partial(parsed(`[]`))}, {value.Of(value.Missing), str("")},
		},
	},
	JSONFormat: {
		noise: []pair{
			texts(`{"a":1,"b":2}`, `{ "b": 2, "a": 1.0 }`), texts(`{"a":"<"}`, `{"a":"\u003c"}`), texts(`{"Action":["s3:*"]}`, `{"Action":"s3:*"}`),
			texts(`{"ttl":"60","key":"x"}`, `{"ttl":"1m","key":"x"}`), texts(`{"a":1,"b":[]}`, `{"a":1,"c":null}`),
			texts(`{"inner":"{\"a\":1}"}`, `{"inner":"{ \"a\": 1 }"}`), {document(`{"a":"1"}`), document(`{"a":1}`)},
		},
		real: []pair{
			texts(`{"n":9007199254740992}`, `{"n":9007199254740993}`), texts(`{"a":1,"a":2}`, `{"a":2}`), texts(`{"a":1} {"b":2}`, `{"a":1}`),
			texts(`{"Block":{}}`, `{"Allow":{}}`), texts(`{"a":[{}]}`, `{"a":null}`), texts(`{"a":["x","y"]}`, `{"a":"x"}`), values(`["x"]`, `"x"`),
			{document(`{"a":1}`), document(`{"a":2}`)},
		},
	},
	YAMLFormat: {
		noise: []pair{
			texts("a: 1\nb: [x]\n", "{b: ['x'], a: 1}"), texts("# why\na: 1\n", "a: 1 # one\n"), texts("a: &x [1]\nb: *x\n", `{"a":[1],"b":[1]}`),
			texts("a: 1\n---\nb: 2\n", "---\na:  1\n---\nb:  2\n---\n"), texts("a: !Ref x\nb: 1", "b: 1\na: !Ref 'x'"),
		},
		real: []pair{
			texts("a: 1\nb: 2\n", "{a: 1, b: 3}"), texts("a: 1\n---\nb: 2\n", "a: 1\n"), texts("a: 1\na: 2\n", "a: 2\n"),
			texts("a: !Ref x\nb: 1", "a: !Sub x\nb: 1"), texts("mode: 0644\nb: 1", "mode: 644\nb: 1"), texts("a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
			texts("#!/bin/sh\nrun: x", "#!/bin/bash\nrun: x"), texts("#cloud-config\na: 1", "a: 1"), texts("start\nstop", "start stop"),
			texts("# one\necho step: a", "# two\necho step: a"), texts("Note: see #1", "Note: see #2"), texts("# one\n# two", "# three\n# four"),
		},
	},
	Order: {
		noise: []pair{values(`[1,2,2]`, `[2,1,2]`), values(`["a","A"]`, `["A","a"]`), values(`["B","a"]`, `["A","b"]`), texts(`["a","b"]`, `["b","a"]`)},
		real:  []pair{values(`[1,1,2]`, `[1,2,2]`), values(`[1,2]`, `[2,1,1]`), texts("a,b", "b,a")},
	},
	ServerAdded: {
		noise: []pair{texts(`{"a":1,"b":true}`, `{"a":1}`), texts(`[{"a":1,"z":1},{"b":1,"y":1}]`, `[{"b":1},{"a":1}]`), texts("a: 1\nb: {}\n", "a: 1\n")},
		real: []pair{
			texts(`{"a":1}`, `{"a":1,"b":true}`), texts(`{"a":1,"b":1}`, `{"a":2}`), texts(`{"a":[1,2]}`, `{"a":[1]}`), values(`{"a":1,"b":1}`, `{"a":1}`),
		},
	},
	LetterCase: {
		noise: []pair{texts("TCP", "tcp"), texts("Example.COM.", "example.com"), values(`{"a":["É"]}`, `{"a":["é"]}`), texts(`{"a":"X"}`, `{ "a":"x"}`)},
		real:  []pair{texts("tcp", "udp"), texts("500m", "500M"), values(`{"Env":"a"}`, `{"env":"a"}`)},
	},
	Whitespace: {
		noise: []pair{texts("a\n", "a"), texts(" a", "a\t"), texts("a\r\nb", "a\nb"), texts(" ", "")},
		real:  []pair{texts("if x:\n  a()\n  b()", "if x:\n  a()\nb()"), texts("a b", "ab"), texts("a b", "a  b")},
	},
	TrailingDot: {
		noise: []pair{texts("www.example.com.", "www.example.com"), texts("10 mx.example.com", "10 mx.example.com."), texts("*.a.io.", "*.a.io")},
		real:  []pair{texts("All done.", "All done"), texts("cp a .", "cp a "), texts("a.io..", "a.io."), texts("a.io.", "b.io")},
	},
	NumberSpelling: {
		noise: []pair{texts("0", "0.0"), texts("1.1", "1.10"), texts("1e3", "1000")},
		real:  []pair{texts("1.1", "1.11"), texts("1.1.0", "1.1"), texts("9007199254740992", "9007199254740993"), values(`1`, `1024`), texts("1", "1048576")},
	},
	NumberAsString: {
		noise: []pair{
			values(`1`, `"1"`), values(`"true"`, `true`), values(`"1.0"`, `1`),
			values(`"null"`, `"0"`), values(`0`, `"null"`), values(`"null"`, `null`), values(`"null"`, `""`),
		},
		real: []pair{values(`1`, `"2"`), values(`true`, `"false"`), values(`true`, `1`), values(`"null"`, `"600"`), values(`"0"`, `null`), values(`"0"`, `""`)},
	},
	Duration: {
		noise: []pair{
			texts("86400", "24h"), texts("1h30m0s", "90m"), texts("1d", "24h"), texts("PT1H30M", "5400s"), texts("P1W", "P7D"),
			texts("0.5s", "500ms"), texts("5 minutes", "300"), values(`60`, `"1m"`),
		},
		real: []pair{texts("1m", "1ms"), texts("86400", "48h"), texts("P1M", "PT1M"), texts("P1M", "30d"), texts("1h", "1hx"), texts("P", "0s")},
	},
	Instant: {
		noise: []pair{texts("2031-03-01T00:00:00Z", "2031-03-01T09:00:00+09:00"), texts("2031-03-01T00:00:00.000Z", "2031-03-01")},
		real:  []pair{texts("2031-03-01T09:00:00Z", "2031-03-01T09:00:00+09:00"), texts("2031-03-01T00:00:00Z", "2031-03-01T00:00:00.001Z")},
	},
	Size: {
		noise: []pair{texts("2048", "2 GB"), texts("1024", "1 vCPU"), texts("1Gi", "1024Mi"), texts("500m", "0.5"), texts("1G", "1000M"), texts("1gb", "1024mb")},
		real:  []pair{texts("1G", "1Gi"), texts("1GB", "1GiB"), texts("1G", "1024M"), texts("2 GB", "4096"), texts("1 vCPU", "1 GB"), texts("1 vCPU", "1")},
	},
}

func TestEachComparerCatchesItsNoise(t *testing.T) {
	for _, aspect := range aspects {
		if len(comparers[aspect.kind].noise) == 0 {
			t.Errorf("%s has no sample", aspect.kind)
		}
		for _, p := range comparers[aspect.kind].noise {
			if got, ok := Compare(p[0], p[1]); !ok || got.Kind != aspect.kind {
				t.Errorf("%s: got %+v, want %s", p, got, aspect.kind)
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
		prior.Items = append(prior.Items, str(fmt.Sprintf("host%d.example.com.", i)))
		planned.Items = append(planned.Items, str(fmt.Sprintf("HOST%d.example.com", shuffled)))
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
		// Only a subset has a direction, and only lists are paired greedily.
		if _, back := Compare(str(planned), str(prior)); ok && !back && !slices.Contains(got.Kinds, ServerAdded) && !slices.Contains(got.Kinds, Order) {
			t.Errorf("%+v holds in one direction only", got)
		}
	})
}
