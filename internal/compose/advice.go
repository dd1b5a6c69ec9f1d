package compose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// fix is what to do about a cause. Its text may name {path}, {spelling}, {pin} and {tool}.
type fix struct {
	text string
	// ignore adds an ignore_changes block, as the last resort.
	ignore bool
}

const upstreamToo = " Report it upstream: `--format markdown` writes the issue."

var respell = fix{text: "Write `{path}` as the provider stores it{spelling}." + upstreamToo}

// plannedEmpty has nothing to change in the configuration, which is null like the state.
var plannedEmpty = fix{text: "Apply once, which stores the empty value, or pin the provider to {pin}." + upstreamToo}

var fixes = map[verdict.Cause]fix{
	verdict.Cause(compare.Emptiness):   {text: "Apply once. If it comes back, set `{path}` to what the state holds{spelling}." + upstreamToo},
	verdict.Cause(compare.JSONFormat):  {text: "Build `{path}` with `jsonencode()`, which writes compact JSON with sorted keys, as most APIs do." + upstreamToo},
	verdict.Cause(compare.YAMLFormat):  {text: "Write `{path}` as the provider stores it, or build it with `yamlencode()`." + upstreamToo},
	verdict.Cause(compare.Order):       {text: "If order has no meaning in `{path}`, sort it as the provider does." + upstreamToo},
	verdict.Cause(compare.ServerAdded): {"Spell out in `{path}` what the API adds." + upstreamToo, true},

	diagnose.SensitivityOnly: {text: "Apply it. There is no provider bug to report."},
	diagnose.InvisibleUpdate: {text: "Do not report it to the provider yet: it is most often core's doing."},
	diagnose.EmptyBlock:      {text: "If the empty `{path}` block has no meaning, make the configuration agree with the state, or set an argument in it." + upstreamToo},
	diagnose.PlansUnknown:    {text: "If the configuration calls no `timestamp()` or `uuid()` for `{path}`, only the provider can mend this." + upstreamToo},
	diagnose.ProviderUpgrade: {text: "Pin the provider to {pin} until it is mended, or apply once if the planned value suits you." + upstreamToo},
	diagnose.CoreUpgrade:     {text: "Go back to {pin} of {tool}, or apply once if the planned value suits you. The provider is not at fault."},
	diagnose.NewDefault:      {text: "Check the provider's changelog for `{path}`. `{tool} apply -refresh-only` may fill it in; else apply once if the value suits you, or pin {pin}."},
	diagnose.UpgradeGap:      {text: "Do not apply yet: pin the provider to {pin}, whose state still has `{path}`." + upstreamToo},
	diagnose.ImportGap:       {"If the remote object has this value, apply an update once; do not apply a replacement." + upstreamToo, true},
	diagnose.NotReadBack:     {"If the remote object still has `{path}`, the provider does not read it back." + upstreamToo, true},
	diagnose.NotHonoured:     {"The API does not keep this `{path}`: choose a value that it accepts." + upstreamToo, true},
	diagnose.ReadSaysGone:    {text: "If the object exists, the provider's read cannot find it." + upstreamToo},

	diagnose.ChangedOutside: {text: "Find who changed `{path}`. To keep it, put it in the configuration and run `{tool} apply -refresh-only`; to undo it, apply."},
	diagnose.DeletedOutside: {text: "Find who deleted it. Apply to create it again, or remove it from the configuration."},
	diagnose.TwoOwners:      {text: "Manage `{path}` either inline or through separate resources, not both."},

	diagnose.UpstreamUnknown: {text: "Settle the change upstream; this one goes with it."},
	diagnose.UpstreamChange:  {text: "Settle the change upstream; this one goes with it."},
	diagnose.Triggered:       {text: "Settle the change upstream, or narrow `replace_triggered_by` to one attribute."},
	diagnose.DeferredRead:    {text: "Settle the change upstream, or drop the `depends_on` that defers the read."},

	diagnose.ConfigEdit:    {text: "Review it as an edit. If nobody made one, look at the variables, files and data sources behind `{path}`."},
	diagnose.DataValue:     {text: "See why the data source behind `{path}` gives another value. This resource's provider is not at fault."},
	diagnose.Inherited:     {text: "Review the provider block, and any argument that was removed. To keep the old value, set it."},
	diagnose.UnstableInput: {"Give it a stable input in place of `timestamp()` or `uuid()`.", true},
	diagnose.Added:         {text: "Review it as an edit. If the object exists already, add an `import` or a `moved` block."},
	diagnose.Removed:       {text: "Review it as an edit. If it was only renamed, add a `moved` block."},
	diagnose.Deposed:       {text: "Apply to finish the earlier replacement."},
	diagnose.Destroying:    {text: "Apply only if you mean to destroy it."},
	diagnose.Tainted:       {text: "If the object is healthy, `{tool} untaint` keeps it."},
	diagnose.Requested:     {text: "Plan without `-replace` to keep it."},
	diagnose.CheckBlock:    {text: "Nothing: it changes no object."},
}

// advice draws only on the redacted change for its values.
func (c composer) advice(f diagnose.Finding, change document.Change) document.Advice {
	if f.Shift != nil {
		return c.shiftAdvice(f.Shift)
	}
	var root document.Attribute
	if len(change.Attributes) > 0 && change.Attributes[0].Root {
		root = change.Attributes[0]
	}
	chosen, listed := fixes[f.Cause]
	if !listed && f.Verdict.Noise() && f.Cause != diagnose.Ambiguous {
		chosen = respell
	}
	if f.Cause == verdict.Cause(compare.Emptiness) && f.Stage == verdict.Plan && f.Verdict == verdict.Spurious {
		chosen = plannedEmpty
	}
	pin := "the earlier version"
	if f.CameWith != nil {
		pin = f.CameWith.From
	}
	// A backtick in a key would end the inline code.
	path := strings.ReplaceAll(cmp.Or(root.Path.String(), "the value"), "`", "'")
	words := strings.NewReplacer("{path}", path, "{spelling}", spelling(root.Prior.Value), "{pin}", pin, "{tool}", c.run.Tool.Command())
	advice := document.Advice{Text: words.Replace(chosen.text)}
	if chosen.ignore && len(root.Path) > 0 {
		advice.Text += " As a last resort, ignore it as below."
		advice.HCL = fmt.Sprintf("lifecycle {\n  ignore_changes = [%s]\n}", ignorable(root.Path, f))
	}
	if f.Verdict == verdict.Suspect || f.Verdict == verdict.Unknown || advice.Text == "" {
		settle := c.settling(f)
		advice.Text, advice.Command = strings.TrimSpace(advice.Text+" "+settle.Text), settle.Command
	}
	return advice
}

func spelling(prior value.Value) string {
	switch {
	case prior.Kind == value.Null:
		return ": leave it out"
	case prior.Kind == value.String && len(prior.Text) <= 60 && !strings.Contains(prior.Text, "`"):
		return ": `" + hclString(prior.Text) + "`"
	case prior.Kind == value.Number:
		return ": `" + prior.Text + "`"
	default:
		return ""
	}
}

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

func hclString(text string) string { return templateEscapes.Replace(strconv.Quote(text)) }

// ignorable cuts a path before an index that may be a set's, which ignore_changes cannot name.
func ignorable(path value.Path, f diagnose.Finding) string {
	for i, step := range path {
		if !step.Named() && (f.Detail == nil || f.Detail.Schema == nil || f.Detail.Prior.At(path[:i]).Form == value.Set) {
			path = path[:i]
			break
		}
	}
	return templateEscapes.Replace(path.String())
}

// maxMoves bounds the moved blocks that are printed.
const maxMoves = 100

func (c composer) shiftAdvice(shift *diagnose.Shift) document.Advice {
	if advice, made := c.shifts[shift]; made {
		return advice
	}
	list := c.policy.Address(address.Instance(shift.List))
	var text, blocks strings.Builder
	if len(shift.Destroyed) > 0 {
		fmt.Fprintf(&text, "The shift destroys %d of the objects for nothing: their elements are still in the list. ", len(shift.Destroyed))
	}
	text.WriteString("Change `count` to `for_each`, and add these blocks. For each `KEY_n`, write the key of the element that is now at index n.")
	moved := slices.Sorted(maps.Keys(shift.Moves))
	for _, from := range moved[:min(len(moved), maxMoves)] {
		fmt.Fprintf(&blocks, "moved {\n  from = %s[%d]\n  to   = %s[\"KEY_%d\"]\n}\n", list, from, list, shift.Moves[from])
	}
	if len(moved) > maxMoves {
		fmt.Fprintf(&blocks, "# and %d more in the same way\n", len(moved)-maxMoves)
	}
	c.shifts[shift] = document.Advice{Text: text.String(), HCL: strings.TrimSuffix(blocks.String(), "\n")}
	return c.shifts[shift]
}
