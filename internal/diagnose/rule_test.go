package diagnose

import (
	"os"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
)

// example is a rule's two tests: what it catches, and the false positives that it must leave alone.
type example struct{ catches, leaves cases }

// examples is filled by the test file beside each rule.
var examples = map[Cause]example{}

//nolint:unparam // The result lets a file call this outside any function.
func given(rule Rule, catches, leaves cases) bool {
	examples[rule.Cause] = example{catches, leaves}
	return true
}

func TestEachRuleCatchesItsOwnAndLeavesItsFalsePositive(t *testing.T) {
	for cause := range Rules {
		t.Run(string(cause), func(t *testing.T) {
			if cause == ReadOtherwise {
				t.Skip("no verdict has this cause: otherwise_test.go tests it")
			}
			own := examples[cause]
			if len(own.catches) == 0 || len(own.leaves) == 0 {
				t.Fatal("the rule lacks one of its two tests")
			}
			for wanted, all := range map[bool]cases{true: own.catches, false: own.leaves} {
				all.check(t)
				for name, c := range all {
					if caught := c.testPlan.finding().Cause == cause; caught != wanted {
						t.Errorf("%s is listed on the wrong side", name)
					}
				}
			}
		})
	}
}

func TestTheDocsListEveryCause(t *testing.T) {
	page, err := os.ReadFile(fixtures.Dir("..", "docs", "causes.md"))
	if err != nil {
		t.Fatal(err)
	}
	for cause := range Rules {
		if !strings.Contains(string(page), "| `"+string(cause)+"` |") {
			t.Errorf("docs/causes.md has no row for %s", cause)
		}
	}
}
