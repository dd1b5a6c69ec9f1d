package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// advise gives a change its fix and its steps. It draws only on the redacted change for its values.
func (c composer) advise(change *document.Change, f diagnose.Finding) {
	chosen := f.Advice()
	change.Next, change.LastResort = c.fix(f, chosen, change.Attributes)
	change.AdviceKey = chosen.Text
	if f.Shift != nil && len(f.Shift.Destroyed) > 0 {
		change.Notes = append(change.Notes, fmt.Sprintf("The shift destroys %d of the objects for nothing: "+
			"their elements are still in the list.", len(f.Shift.Destroyed)))
	}
	if other := f.Otherwise; other != nil {
		otherAdvice := other.Advice()
		next, _ := c.fix(*other, otherAdvice, change.Attributes)
		change.Otherwise = &document.Explanation{Cause: other.Cause, Origin: other.Origin, Title: other.Title(), Next: next}
		writesPrior := other.Patchable() && other.Differences[0].Patch().WritesPrior()
		if writesPrior && other.Shared == nil && len(change.Attributes) > 0 {
			change.Otherwise.Short = "If the state's value will do, write that" + quotedValue(change.Attributes[0].Prior.Value) + "."
		}
		change.AdviceKey = text.Interned(chosen.Text + other.Title() + otherAdvice.Text)
	}
	addStep := func(purpose document.Purpose, advice document.Advice) {
		if advice.Text != "" {
			change.Steps = append(change.Steps, document.Step{Purpose: purpose, Advice: advice})
		}
	}
	if f.Patchable() && c.run.Fixes == nil {
		addStep(document.ToPatch, document.Advice{Text: "run:", Command: c.fixCommand()})
	}
	if f.Verdict == diagnose.Suspect || f.Verdict == diagnose.Unknown || change.Next.Text == "" {
		addStep(document.ToConfirm, c.confirmation(f))
	} else if f.Cause == diagnose.ChangedOutside && !f.Proved {
		addStep(document.ToConfirm, c.proofByApply(f))
	}
	if chosen.Report && f.Origin == diagnose.ByProvider {
		advice := document.Advice{Text: "try a newer version, then use `--format markdown`."}
		change.Steps = append(change.Steps, document.Step{Purpose: document.ToReport, Advice: advice, Provider: f.Provider})
	}
}

// fix returns the one thing that ends a finding. That is ignore_changes only where no edit of the value can.
func (c composer) fix(
	f diagnose.Finding, chosen diagnose.Advice, attributes []document.Attribute,
) (next, lastResort document.Advice) {
	if f.Shift != nil {
		return c.shiftAdvice(chosen.Text, f.Shift), lastResort
	}
	var first document.Attribute
	if len(attributes) > 0 && attributes[0].Causing {
		first = attributes[0]
	}
	next.Text = text.Interned(c.fillIn(chosen.Text, f, first))
	if f.Cause == diagnose.Tainted || f.Cause == diagnose.TaintedAgain {
		next.Command = c.commands.toolAlone("untaint", shellQuoted(string(c.policy.Address(f.Address))))
	}
	if !chosen.Ignore || len(first.Path) == 0 || !c.userWrites(f.Address.Config()) {
		return next, lastResort
	}
	block := ignoreChanges(f, c.policy.Scope(f.Resource))
	if f.Patchable() || !f.Verdict.Noise() {
		return next, document.Advice{Text: "this block hides it, and every real change to it too:", HCL: block}
	}
	return document.Advice{Text: next.Text + " This block hides it, and every real change to it too:", HCL: block}, lastResort
}

// withOthers names the other owners of a finding's object in a sentence.
func (c composer) withOthers(sentences string, f diagnose.Finding) string {
	if f.Shared == nil || !strings.Contains(sentences, "{others}") {
		return sentences
	}
	const mostOthers = 3
	var names []string
	for _, other := range f.Shared.Others[:min(len(f.Shared.Others), mostOthers)] {
		names = append(names, "`"+strings.ReplaceAll(string(c.policy.Address(other)), "`", "'")+"`")
	}
	if rest := len(f.Shared.Others) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("%d more", rest))
	}
	return strings.ReplaceAll(sentences, "{others}", text.Series(names))
}

// userWrites reports whether a resource's block is known to be the user's to edit, and not a downloaded module's.
func (c composer) userWrites(resource address.Config) bool {
	return resource.Module() == "" || c.run.LocalModules[address.Config(resource.Module())] ||
		c.sources.editable(resource)
}

func (c composer) fillIn(sentences string, f diagnose.Finding, first document.Attribute) string {
	pin := "the earlier version"
	if f.PlannedUnder != "" {
		pin = "a version before " + f.PlannedUnder
	} else if came := f.CameWith; came != nil {
		pin = came.From
		if came.Of == diagnose.ByCore && came.To == c.run.Tool.Version {
			pin = c.run.Tool.Title() + " " + pin
		}
	}
	// A backtick in a key would end the inline code.
	path := strings.ReplaceAll(cmp.Or(first.Path.String(), "the value"), "`", "'")
	words := map[string]string{
		"{path}": path, "{value}": quotedValue(first.Prior.Value), "{pin}": pin, "{tool}": c.commands.toolAlone(),
	}
	// A strings.Replacer is costly to make, and a plan may have thousands of changes.
	var filled strings.Builder
	for part := range strings.SplitAfterSeq(sentences, "}") {
		start := max(0, strings.LastIndexByte(part, '{'))
		if word, isPlaceholder := words[part[start:]]; isPlaceholder {
			part = part[:start] + word
		}
		filled.WriteString(part)
	}
	return c.withOthers(filled.String(), f)
}

// maxQuoted is the longest string that a sentence of advice quotes.
const maxQuoted = 60

func quotedValue(prior value.Value) string {
	switch {
	case prior.Kind == value.Null:
		return ": leave it out"
	case prior.Kind == value.String && len(prior.Text) <= maxQuoted && !strings.Contains(prior.Text, "`"):
		return ": `" + value.HCLString(prior.Text) + "`"
	case prior.Kind == value.Number || prior.Kind == value.Bool:
		return ": `" + prior.Text + "`"
	default:
		return ""
	}
}

// maxMoves bounds the moved blocks that are printed.
const maxMoves = 100

func (c composer) shiftAdvice(steps string, shift *diagnose.Shift) document.Advice {
	if advice, made := c.shifts[shift]; made {
		return advice
	}
	list := c.policy.Address(address.Instance(shift.List))
	var blocks strings.Builder
	moved := slices.Sorted(maps.Keys(shift.Moves))
	for _, from := range moved[:min(len(moved), maxMoves)] {
		fmt.Fprintf(&blocks, "moved {\n  from = %s[%d]\n  to   = %s[\"KEY_%d\"]\n}\n", list, from, list,
			shift.Moves[from])
	}
	if len(moved) > maxMoves {
		fmt.Fprintf(&blocks, "# and %d more in the same way\n", len(moved)-maxMoves)
	}
	c.shifts[shift] = document.Advice{Text: steps, HCL: strings.TrimSuffix(blocks.String(), "\n")}
	return c.shifts[shift]
}
