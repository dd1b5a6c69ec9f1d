package statefile

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
)

// A fixed seed makes every run test the same inputs. -rapid.seed draws others.
func init() { _ = flag.Set("rapid.seed", "1") }

func recorded(t testing.TB) []byte {
	content, err := os.ReadFile(filepath.Join(fixtures.Unpack(t, "directory"), "terraform.tfstate"))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestObjectsAreFoundByTheirAddress(t *testing.T) {
	state, err := Parse(recorded(t))
	if err != nil {
		t.Fatal(err)
	}
	keyed := state.Object(evidence.Key{Address: `module.service["a \"b\" $${c}"].quirk_thing.this[0]`})
	if size := keyed.Attributes.Field("size").Text; size != "2" {
		t.Errorf("size is %q", size)
	}
	input := state.Object(evidence.Key{Address: "terraform_data.functions"}).Attributes.Field("input")
	if input.Field("release").Text != "1" || input.Type() == "" {
		t.Errorf("a dynamic value is still wrapped, or has lost its type: %v", input.Keys())
	}
	if !state.Object(evidence.Key{Address: "quirk_thing.tainted"}).Tainted {
		t.Error("the taint is lost")
	}
	if !slices.Contains(state.Secrets(), "CANARY-only-the-schema-marks-it") {
		t.Error("a marked value is not among the secrets")
	}
}

func TestOtherFormatsAreRefused(t *testing.T) {
	_, err := Parse([]byte(strings.Replace(string(recorded(t)), `"version": 4`, `"version": 5`, 1)))
	if err == nil || !strings.Contains(err.Error(), "format") {
		t.Errorf("got %v", err)
	}
}

// useAll fails by panicking, or when an error quotes the file.
func useAll(t interface{ Fatalf(string, ...any) }, content []byte) {
	state, err := Parse(content)
	if err != nil {
		if strings.Contains(err.Error(), "CANARY") {
			t.Fatalf("the error quotes the file: %v", err)
		}
		return
	}
	for key := range state.objects {
		object := state.Object(key)
		for _, mark := range object.Marks {
			object.Attributes.At(mark)
		}
	}
	state.Secrets()
}

func TestAStateWithAnyValueInAnyPlaceIsReadOrRefused(t *testing.T) {
	lines := strings.Split(string(recorded(t)), "\n")
	rapid.Check(t, func(t *rapid.T) {
		altered := slices.Clone(lines)
		for range 5 {
			at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
			if key, old, isMember := strings.Cut(lines[at], `": `); isMember && strings.HasSuffix(old, ",") {
				other := rapid.SampledFrom([]string{"null", "-1", "1e999", `""`, "[[]]", `{"type":1,"value":[]}`})
				altered[at] = key + `": ` + other.Draw(t, "value") + ","
			}
		}
		useAll(t, []byte(strings.Join(altered, "\n")))
	})
}

func FuzzParse(f *testing.F) {
	f.Add(recorded(f))
	f.Fuzz(func(t *testing.T, content []byte) { useAll(t, content) })
}
