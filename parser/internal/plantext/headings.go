package plantext

import (
	"regexp"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// effect is what a heading, or the sign before a resource, says will happen.
type effect struct {
	action evidence.Action
	reason evidence.Reason
	// state is set in place of an action where no object changes. Drift keeps the action that undoes the state.
	state evidence.StateChangeKind
	// keepsOld is set for a replacement that forgets the old object.
	keepsOld bool
	// deferred is set for what a partial plan leaves to a later one.
	deferred bool
}

// headings are all that follow an address, from 0.12 to Terraform 1.16 and OpenTofu 1.12. Both print them in
// internal/command/jsonformat/plan.go. Neither prints an ephemeral resource.
var headings = map[string]effect{
	"will be created":           {action: evidence.Create},
	"will be updated in-place":  {action: evidence.Update},
	"will be destroyed":         {action: evidence.Delete},
	"will be read during apply": {action: evidence.Read},

	"must be replaced":                   {action: evidence.Replace},
	"will be replaced":                   {action: evidence.Replace},
	"is tainted, so must be replaced":    {action: evidence.Replace, reason: evidence.Tainted},
	"is tainted, so it must be replaced": {action: evidence.Replace, reason: evidence.Tainted},
	"will be replaced, as requested":     {action: evidence.Replace, reason: evidence.Requested},

	"will be replaced due to changes in replace_triggered_by": {action: evidence.Replace,
		reason: evidence.Triggered},
	"must be replaced, but the existing object will not be destroyed": {action: evidence.Replace, keepsOld: true},

	"will no longer be managed by Terraform":                            {action: evidence.Forget},
	"will no longer be managed by Terraform, but will not be destroyed": {action: evidence.Forget},
	"will be removed from Terraform state, but will not be destroyed":   {action: evidence.Forget},
	"will be removed from the OpenTofu state but will not be destroyed": {action: evidence.Forget},

	"has changed":      {state: evidence.Drifted, action: evidence.Update},
	"has been changed": {state: evidence.Drifted, action: evidence.Update},
	"has been deleted": {state: evidence.Drifted, action: evidence.Delete},
	"will be imported": {state: evidence.Imported},
	"will be invoked":  {state: evidence.Invoked},
	movedTo:            {state: evidence.Moved},
	"was deferred":     {deferred: true},
}

const (
	// movedTo is followed by the new address.
	movedTo = "has moved to"
	// OpenTofu adds this to any heading of a replacement that forgets the old object.
	olderInstanceKept = " - older instance will not be destroyed"
)

// reasons stand between a heading and its resource.
var reasons = map[string]evidence.Reason{
	"(config refers to values not yet known)":                  evidence.ConfigUnknown,
	"(depends on a resource or a module with changes pending)": evidence.Pending,
	"(config will be reloaded to verify a check block)":        evidence.CheckBlock,
}

// importRemarks say that a resource is imported before it changes.
var importRemarks = []string{"(imported from ", "(will be imported first)", "imported using resource identity"}

// heading is `# ADDRESS will be updated in-place`, with the remarks below it.
type heading struct {
	effect
	address address.Instance
	deposed string
	// from is the address before a move.
	from     address.Instance
	imported bool
	// margin is what stood before the #.
	margin string
	// unlisted holds the words of a heading that is not in the table.
	unlisted string
	// tentative is set for what may be prose. It counts only if its resource follows.
	tentative bool
	// distant is set once other text has come between the heading and its resource.
	distant bool
}

// maxHashes bounds the search for a heading behind a CI system's own # signs.
const maxHashes = 8

// findHeading returns the heading in a line, or nil.
func findHeading(text string) *heading {
	from := 0
	for range maxHashes {
		at := strings.Index(text[from:], "# ")
		if at < 0 {
			break
		}
		from += at + 1
		if found := readHeading(text[from:]); found != nil {
			found.margin = text[:from-1]
			return found
		}
	}
	return nil
}

// findBareHeading reads a heading whose # went to Markdown.
func findBareHeading(text string) *heading {
	found := readHeading(strings.TrimLeft(text, "> \t*`"))
	if found == nil || found.unlisted != "" {
		return nil
	}
	found.tentative = true
	return found
}

func readHeading(text string) *heading {
	addr, words := address.Cut(strings.TrimLeft(text, blanks))
	// A remark starts with a bracket, and a numbered title with a digit.
	if words == "" || !strings.Contains(string(addr), ".") || strings.Contains("(0123456789", string(addr[:1])) {
		return nil
	}
	found := &heading{address: address.Instance(strings.Trim(string(addr), "*`"))}
	if key, isDeposed := strings.CutPrefix(words, "(deposed object "); isDeposed {
		found.deposed, words, _ = strings.Cut(key, ") ")
	}
	if target, moves := strings.CutPrefix(words, movedTo+" "); moves {
		found.from = found.address
		found.address, _ = address.Cut(target)
		words = movedTo
	}
	words, _, keepsOld := strings.Cut(words, olderInstanceKept)
	// Markup, an annotation, or the caller of an action may follow.
	if end := strings.IndexAny(words, "`<#(@*:."); end > 0 {
		words = words[:end]
	}
	words = strings.Join(strings.Fields(words), " ")
	known, listed := headings[words]
	found.effect = known
	found.keepsOld = known.keepsOld || keepsOld
	if !listed {
		found.unlisted = words
		found.tentative = true
	}
	return found
}

// remark takes a line between the heading and its resource.
func (h *heading) remark(text string) {
	for remark, reason := range reasons {
		if strings.Contains(text, remark) {
			h.reason = reason
		}
	}
	// For example "(because index [2] is out of range for count)".
	if h.action == evidence.Delete && strings.Contains(text, "(because ") {
		h.reason = evidence.Unconfigured
	}
	for _, remark := range importRemarks {
		h.imported = h.imported || strings.Contains(text, remark)
	}
	if _, from, moved := strings.Cut(text, "(moved from "); moved {
		h.from = address.Instance(strings.TrimSuffix(strings.TrimRight(from, blanks), ")"))
	}
}

// sign is the symbol before a resource.
type sign struct {
	symbol string
	effect
	createFirst bool
	// alsoInDiffs is set for a symbol that may as well stand before a resource in a diff of the configuration.
	alsoInDiffs bool
}

// signs has each symbol before those that end it.
var signs = []sign{
	{symbol: "-/+", effect: effect{action: evidence.Replace}},
	{symbol: "+/-", effect: effect{action: evidence.Replace}, createFirst: true},
	{symbol: "+/.", effect: effect{action: evidence.Replace, keepsOld: true}, createFirst: true},
	{symbol: "./+", effect: effect{action: evidence.Replace, keepsOld: true}},
	{symbol: "<=", effect: effect{action: evidence.Read}},
	{symbol: "!~", effect: effect{action: evidence.Update}},
	{symbol: "~", effect: effect{action: evidence.Update}},
	{symbol: "!", effect: effect{action: evidence.Update}, alsoInDiffs: true},
	{symbol: "+", effect: effect{action: evidence.Create}, alsoInDiffs: true},
	{symbol: "-", effect: effect{action: evidence.Delete}, alsoInDiffs: true},
	{symbol: ".", effect: effect{action: evidence.Forget}, alsoInDiffs: true},
}

// opening is `~ resource "TYPE" "NAME" {`.
type opening struct {
	sign
	// margin is what stood before the sign.
	margin string
	// address has no module and no index.
	address      address.Instance
	resourceType string
	// rest is what follows the brace.
	rest string
}

var openingWords = regexp.MustCompile(`^(resource|data) +"([^"\s]+)" +"([^"]+)" *\{(.*)$`)

// findOpening returns the opening in a line, or nil.
func findOpening(text string) *opening {
	at := strings.Index(text, `resource "`)
	if at < 0 {
		at = strings.Index(text, `data "`)
	}
	if at < 0 {
		return nil
	}
	words := openingWords.FindStringSubmatch(text[at:])
	if words == nil {
		return nil
	}
	found := &opening{margin: text[:at], resourceType: words[2], rest: strings.TrimSpace(words[4])}
	found.address = address.Instance(words[2] + "." + words[3])
	if words[1] == "data" {
		found.address = "data." + found.address
	}
	found.alsoInDiffs = true
	for _, s := range signs {
		if margin, signed := strings.CutSuffix(strings.TrimRight(text[:at], blanks), s.symbol); signed {
			found.sign = s
			found.margin = margin
			break
		}
	}
	return found
}

// belongsTo reports whether the heading is this resource's. A name may have been redacted in only one of the two.
func (o *opening) belongsTo(h *heading) bool {
	sameType := h.address.Config().Type() == o.resourceType
	return sameType || (!h.distant && !h.tentative)
}
