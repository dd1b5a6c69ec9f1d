package address

import (
	"math/rand"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const awkward Instance = `module.m["a b"].module.n[2].data.t.x["q\"] [7]\\"]`

func TestCut(t *testing.T) {
	for text, want := range map[string][2]string{
		"a.b will be read":        {"a.b", "will be read"},
		string(awkward) + " (x)":  {string(awkward), "(x)"},
		`a.b["never closed and c`: {`a.b["never closed and c`, ""},
		"":                        {},
	} {
		if addr, rest := Cut(text); [2]string{string(addr), rest} != want {
			t.Errorf("%s: got %s and %s", text, addr, rest)
		}
	}
}

func TestParts(t *testing.T) {
	for addr, want := range map[Instance][5]string{
		awkward:                  {"module.m.module.n.", "data.t.x", "t", "x", "true"},
		"aws_vpc.module[0]":      {"", "aws_vpc.module", "aws_vpc", "module", "false"},
		"module.data.t.data":     {"module.data.", "t.data", "t", "data", "false"},
		"module.module.data_x.y": {"module.module.", "data_x.y", "data_x", "y", "false"},
	} {
		c := addr.Config()
		if got := [5]string{c.Module(), c.Local(), c.Type(), c.Name(), strconv.FormatBool(c.IsData())}; got != want {
			t.Errorf("%s: got %q", addr, got)
		}
	}
}

func TestLastIndex(t *testing.T) {
	if before, index, after, ok := awkward.LastIndex(); !ok || before != `module.m["a b"].module.n` || index != 2 || !strings.HasPrefix(after, ".data.") {
		t.Errorf("got %s, %d, %s", before, index, after)
	}
	if _, index, _, ok := Instance(`a.b["1"]`).LastIndex(); ok {
		t.Errorf("a key passed for index %d", index)
	}
}

func TestWithin(t *testing.T) {
	for target, want := range map[Instance]bool{
		"module.m": true, "module.m[1]": true, "module.m[1].a.bc": true, "module.m[1].a.bc[0]": true, "module.m[1].a.b": false, "module.m[10]": false, "a.bc": false,
	} {
		if got := Instance("module.m[1].a.bc[0]").Within(target); got != want {
			t.Errorf("%s: got %t", target, got)
		}
	}
}

func TestCompareSortsIndexesAsNumbers(t *testing.T) {
	want := []Instance{"a.b", `a.b["x"]`, "a.b[1]", "a.b[2]", "a.b[10]", "a.b[19]", "a.b[100]", "a.c", "module.m[9].a.b", "module.m[10].a.a"}
	got := slices.Clone(want)
	rand.New(rand.NewSource(1)).Shuffle(len(got), func(i, j int) { got[i], got[j] = got[j], got[i] })
	if slices.SortFunc(got, Compare); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestCompareIsAnOrder(t *testing.T) {
	all := []Instance{""}
	for i := 0; len(all[i]) < 3; i++ {
		for _, c := range `["019a` {
			all = append(all, all[i]+Instance(c))
		}
	}
	slices.SortFunc(all, Compare)
	for i, a := range all {
		for _, b := range all[i+1:] {
			if Compare(a, b) >= 0 || Compare(b, a) <= 0 {
				t.Fatalf("%s and %s are out of order", a, b)
			}
		}
	}
}

func TestProviders(t *testing.T) {
	for source, want := range map[string][3]string{
		"hashicorp/aws":                       {"registry.terraform.io/hashicorp/aws", "hashicorp/aws", "aws"},
		"registry.opentofu.org/hashicorp/aws": {"registry.opentofu.org/hashicorp/aws", "hashicorp/aws", "aws"},
		"Example.com/ACME/Lab":                {"example.com/acme/lab", "example.com/acme/lab", "lab"},
	} {
		p, err := ParseProvider(source)
		if got := [3]string{string(p), p.Short(), p.Type()}; err != nil || got != want {
			t.Errorf("%s: got %q, %v", source, got, err)
		}
		if !p.Named(source) || !p.Named(p.Type()) || p.Named(p.Type()[1:]) || p.Named("other/"+p.Type()) {
			t.Errorf("%s answers to the wrong names", p)
		}
	}
	if p, err := ParseProvider("a/b/c/d"); err == nil {
		t.Errorf("got %s", p)
	}
}

func FuzzAddress(f *testing.F) {
	f.Add(string(awkward), "key")
	f.Fuzz(func(t *testing.T, text, key string) {
		addr, rest := Cut(text)
		if joined := string(addr) + " " + rest; joined != text && string(addr) != text {
			t.Errorf("cut into %q and %q", addr, rest)
		}
		c := addr.Config()
		_, _, _, _ = addr.LastIndex()
		if c.Module()+c.Local() != string(c) || strings.Contains(c.Type()+c.Name(), "[") {
			t.Errorf("%q has the wrong parts", c)
		}
		keyed := Instance("a.b[" + strconv.Quote(key) + "]")
		if got, rest := Cut(string(keyed) + " " + text); got != keyed || rest != text || keyed.Config() != "a.b" {
			t.Errorf("%s was read as %s", keyed, got)
		}
	})
}
