package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// advice draws only on the redacted change for its values.
func (c composer) advice(f diagnose.Finding, change document.Change) document.Advice {
	chosen := f.Advice()
	if f.Shift != nil {
		return c.shiftAdvice(chosen.Text, f.Shift)
	}
	var first document.Attribute
	if len(change.Attributes) > 0 && change.Attributes[0].Causing {
		first = change.Attributes[0]
	}
	sentences := []string{chosen.Text}
	if f.Patchable() && c.run.Fixes == nil {
		sentences = append(sentences, "`"+tftraceCommand(c.run, "fix")+"` looks for the patch, and verifies it.")
	}
	var advice document.Advice
	if chosen.Ignore && len(first.Path) > 0 && c.userWrites(f.Address.Config()) {
		sentences = append(sentences, "As a last resort, the `lifecycle` block below hides it, "+
			"and every real change to it too.")
		advice.HCL = ignoreChanges(f, c.policy.Scope(f.Resource))
	}
	advice.Text = c.fillIn(text.Join(" ", sentences...), f, first)
	if chosen.Report && f.Origin == diagnose.ByProvider {
		advice.Text += document.AskForBugReport
	}
	if f.Verdict == diagnose.Real && !f.Proved && f.Since == "" && f.Cause != diagnose.UnstableInput {
		advice.Text += " If you changed nothing, `--unedited` explains it as noise."
	}
	if f.Verdict == diagnose.Suspect || f.Verdict == diagnose.Unknown || advice.Text == "" {
		confirm := c.confirmation(f)
		advice.Text, advice.Command = text.Join(" ", advice.Text, confirm.Text), confirm.Command
	}
	return advice
}

// userWrites reports whether a resource's block is known to be the user's to edit, and not a downloaded module's.
func (c composer) userWrites(resource address.Config) bool {
	return resource.Module() == "" || c.run.LocalModules[address.Config(resource.Module())] ||
		c.sources.editable(resource)
}

func (c composer) fillIn(sentences string, f diagnose.Finding, first document.Attribute) string {
	pin := "the earlier version"
	if came := f.CameWith; came != nil {
		pin = came.From
		if came.Of == diagnose.ByCore && came.To == c.run.Tool.Version {
			pin = c.run.Tool.Title() + " " + pin
		}
	}
	// A backtick in a key would end the inline code.
	path := strings.ReplaceAll(cmp.Or(first.Path.String(), "the value"), "`", "'")
	words := map[string]string{
		"{path}": path, "{value}": quotedValue(first.Prior.Value), "{pin}": pin, "{tool}": c.run.Tool.Command(),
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
	return filled.String()
}

// maxQuoted is the longest string that a sentence of advice quotes.
const maxQuoted = 60

func quotedValue(prior value.Value) string {
	switch {
	case prior.Kind == value.Null:
		return ": leave it out"
	case prior.Kind == value.String && len(prior.Text) <= maxQuoted && !strings.Contains(prior.Text, "`"):
		return ": `" + hclString(prior.Text) + "`"
	case prior.Kind == value.Number:
		return ": `" + prior.Text + "`"
	default:
		return ""
	}
}

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

func hclString(raw string) string { return templateEscapes.Replace(strconv.Quote(raw)) }

// maxMoves bounds the moved blocks that are printed.
const maxMoves = 100

func (c composer) shiftAdvice(steps string, shift *diagnose.Shift) document.Advice {
	if advice, made := c.shifts[shift]; made {
		return advice
	}
	list := c.policy.Address(address.Instance(shift.List))
	var words, blocks strings.Builder
	if len(shift.Destroyed) > 0 {
		fmt.Fprintf(&words, "The shift destroys %d of the objects for nothing: "+
			"their elements are still in the list. ", len(shift.Destroyed))
	}
	words.WriteString(steps)
	moved := slices.Sorted(maps.Keys(shift.Moves))
	for _, from := range moved[:min(len(moved), maxMoves)] {
		fmt.Fprintf(&blocks, "moved {\n  from = %s[%d]\n  to   = %s[\"KEY_%d\"]\n}\n", list, from, list,
			shift.Moves[from])
	}
	if len(moved) > maxMoves {
		fmt.Fprintf(&blocks, "# and %d more in the same way\n", len(moved)-maxMoves)
	}
	c.shifts[shift] = document.Advice{Text: words.String(), HCL: strings.TrimSuffix(blocks.String(), "\n")}
	return c.shifts[shift]
}
