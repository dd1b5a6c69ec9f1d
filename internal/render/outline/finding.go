package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/render/text"
	"github.com/tftrace/tftrace/internal/verdict"
)

var origins = map[verdict.Origin]string{
	verdict.Provider: "the provider",
	verdict.Core:     "core, not the provider",
	verdict.Config:   "the configuration",
	verdict.Remote:   "the remote object",
	verdict.Upstream: "a change upstream",
}

// Calls names the provider RPC of each stage.
var Calls = map[verdict.Stage]string{
	verdict.Upgrade: "UpgradeResourceState",
	verdict.Read:    "ReadResource",
	verdict.Plan:    "PlanResourceChange",
	verdict.Apply:   "ApplyResourceChange",
}

// Origin says whose doing a change is, since when, and whether it comes back. It is empty when none of that is known.
func Origin(c *document.Change) string {
	var since, recurs string
	if came := c.CameWith; came != nil {
		since = fmt.Sprintf("came with %s %s → %s", came.Of, came.From, came.To)
	}
	if c.Recurring {
		recurs = "came back after an apply"
	}
	return text.Join("; ", text.Join(", in ", origins[c.Origin], Calls[c.Stage]), since, recurs)
}

// TargetPath says how -target drew a change in, or is empty.
func TargetPath(c *document.Change) string {
	steps := make([]string, len(c.TargetPath))
	for i, step := range c.TargetPath {
		steps[i] = "`" + string(step) + "`"
	}
	return text.Join(" needs ", steps...)
}

// Name tells an object from the others of its unit.
func Name(c *document.Change) string {
	if c.Deposed != "" {
		return fmt.Sprintf("%s (deposed %s)", c.Address, c.Deposed)
	}
	return string(c.Address)
}

// Others counts the instances that an entry stands for besides its own, or is empty.
func (e Entry) Others() string {
	if e.More == 0 {
		return ""
	}
	return "and " + text.Count(e.More, "more instance")
}

// Advice is the finding's next step, with what each of its changes has to copy, once each.
func (f Finding) Advice() (sentence string, commands, blocks []string) {
	distinct := func(part func(*document.Change) string) (parts []string) {
		for _, equal := range groups(f.Changes, part) {
			if first := part(equal[0]); first != "" {
				parts = append(parts, first)
			}
		}
		return parts
	}
	return f.Next.Text,
		distinct(func(c *document.Change) string { return c.Next.Command }),
		distinct(func(c *document.Change) string { return c.Next.HCL })
}

// Uniform reports whether all of the finding's changes show the same values.
func (f Finding) Uniform() bool {
	first := Differences(f.Attributes)
	return !slices.ContainsFunc(f.Changes[1:], func(c *document.Change) bool {
		return !slices.EqualFunc(first, Differences(c.Attributes), func(a, b Difference) bool {
			return text.Literal(a.Prior) == text.Literal(b.Prior) && text.Literal(a.Planned) == text.Literal(b.Planned)
		})
	})
}

// Calls returns the provider calls that belong to the finding's changes, but to no one of them for certain.
func (f Finding) Calls() []document.Candidate {
	var calls []document.Candidate
	seen := map[string]bool{}
	for _, c := range f.Changes {
		for _, candidate := range c.Candidates {
			if !seen[candidate.Call] && len(candidate.Attributes) > 0 {
				seen[candidate.Call], calls = true, append(calls, candidate)
			}
		}
	}
	return calls
}

// Untied introduces a finding's Calls.
func Untied(calls int) string {
	return text.Count(calls, "provider call") + " that the evidence cannot tie to one address:"
}

// Upstream names the changes that a change follows from, or is empty.
func Upstream(c *document.Change) string {
	names := make([]string, len(c.CausedBy))
	for i, cause := range c.CausedBy {
		names[i] = "`" + string(cause) + "`"
	}
	if rest := len(names) - mostInstances; rest > 0 {
		names = append(names[:mostInstances], fmt.Sprintf("%d more", rest))
	}
	return text.Series(names)
}

// Edit returns the two values of an entry that changes one shown scalar of one object.
func (e Entry) Edit() (before, after document.Value, ok bool) {
	changed := roots(e.Attributes)
	if len(changed) != 1 || e.More > 0 {
		return before, after, false
	}
	before, after = changed[0].Prior, changed[0].Planned
	return before, after, (before.Scalar() || before.Unset()) && (after.Scalar() || after.Unset())
}

// Subject is the shortest account of an entry: its root paths, or else its cause where the action does not tell it.
func (e Entry) Subject() string {
	if !e.Action.Compares() {
		return ""
	}
	return cmp.Or(strings.Join(RootPaths(e.Change), ", "), e.Title)
}
