package planjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/value"
)

func FuzzParse(f *testing.F) {
	plan, err := os.ReadFile(filepath.Join(fixtures.Unpack(f, "plan-forms"), "plan.json"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(plan)
	f.Add([]byte(`{"resource_changes":[{"address":"a.b","change":{"actions":["x"],"after":[{}],"after_unknown":[{"k":true}]}}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		plan, err := Parse(text)
		if err != nil {
			return
		}
		plan.Graph()
		for _, resource := range plan.Resources {
			if resource.Address == "" || resource.Action == "" || resource.Detail == nil {
				t.Errorf("a change lacks its address, action or values: %+v", resource)
			}
		}
	})
}

func FuzzMessages(f *testing.F) {
	stream, err := os.ReadFile(filepath.Join(fixtures.Unpack(f, "plan-forms"), "plan.jsonl"))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(stream)
	f.Fuzz(func(t *testing.T, stream []byte) {
		var messages Messages
		for line := range bytes.Lines(stream) {
			messages.Read(line)
		}
		seen := map[string]bool{}
		for _, change := range messages.Changes {
			key := fmt.Sprint(change.Key())
			if seen[key] {
				t.Errorf("%s is listed twice", key)
			}
			seen[key] = true
		}
	})
}

// randomValue returns a value, with the two trees in which Terraform writes it: what is known, and what is not.
func randomValue(random *rand.Rand, depth int) (v value.Value, known, unknown string) {
	switch choice := random.IntN(7); {
	case choice == 0:
		return value.Of(value.Unknown), "null", "true"
	case choice == 1:
		return value.Of(value.Null), "null", "false"
	case choice == 2:
		number := fmt.Sprint(random.Int64(), "1")
		number = strings.ReplaceAll(number, " ", "")
		v, _ = value.Num(number)
		return v, number, "false"
	case choice == 3 || depth == 0:
		text := []string{"", "true", `"}]\`, "é\n", "^[[a"}[random.IntN(5)]
		quoted, _ := json.Marshal(text)
		return value.Str(text), string(quoted), "false"
	case choice == 4:
		var knowns, unknowns []string
		v = value.ListOf()
		for range random.IntN(4) {
			item, known, unknown := randomValue(random, depth-1)
			v, knowns, unknowns = v.Append(item), append(knowns, known), append(unknowns, unknown)
		}
		return v, "[" + strings.Join(knowns, ",") + "]", "[" + strings.Join(unknowns, ",") + "]"
	default:
		var knowns, unknowns []string
		entries := map[string]value.Value{}
		for _, i := range random.Perm(5)[:random.IntN(5)] {
			key := fmt.Sprint("k", i)
			item, known, unknown := randomValue(random, depth-1)
			entries[key] = item
			unknowns = append(unknowns, fmt.Sprintf("%q:%s", key, unknown))
			if item.Kind != value.Unknown {
				knowns = append(knowns, fmt.Sprintf("%q:%s", key, known))
			}
		}
		return value.MapOf(entries), "{" + strings.Join(knowns, ",") + "}", "{" + strings.Join(unknowns, ",") + "}"
	}
}

func TestPlannedValuesComeBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 1))
	var want []value.Value
	var entries []string
	for i := range 2000 {
		v, known, unknown := randomValue(random, 4)
		want = append(want, v)
		entries = append(entries, fmt.Sprintf(`{"address":"a.b[%d]","change":{"actions":["update"],"before":{"x":%s},"after":{"x":%[2]s},"after_unknown":{"x":%s}}}`,
			i, known, unknown))
	}
	plan, err := Parse([]byte(`{"resource_changes":[` + strings.Join(entries, ",") + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	for i, resource := range plan.Resources {
		if !value.Equal(resource.Detail.Planned.Field("x"), want[i]) || resource.Detail.Prior.Contains(value.Unknown) {
			t.Fatalf("misread %s", entries[i])
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	const depth = 5_000_000
	if _, err := Parse([]byte(`{"resource_changes":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}")); err == nil {
		t.Error("it was read")
	}
}
