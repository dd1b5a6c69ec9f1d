// Package plantext reads the plan that Terraform prints for people, as it stands in `2>&1` and CI logs.
//
// Its values are views: they hide unchanged parts, and "" against null.
package plantext

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// Plan is one printed plan.
type Plan struct {
	Changes []*evidence.Resource
	// Drifted holds what the section on changes outside Terraform shows.
	Drifted map[address.Instance][]evidence.Note
	// Whole is set when the text reaches its summary, and lists all that it counts.
	Whole bool
	// Miscounted is set when the summary counts more changes than the text lists.
	Miscounted bool
	// Skipped counts the resources that were too long or too deeply nested to read.
	Skipped int
}

type heading struct {
	action evidence.Action
	reason evidence.Reason
}

// headings are what follows an address. An undecided action is a change outside Terraform.
var headings = map[string]heading{
	"will be created":                                         {action: evidence.Create},
	"will be updated in-place":                                {action: evidence.Update},
	"must be replaced":                                        {action: evidence.Replace},
	"will be replaced":                                        {action: evidence.Replace},
	"is tainted, so must be replaced":                         {evidence.Replace, evidence.Tainted},
	"is tainted, so it must be replaced":                      {evidence.Replace, evidence.Tainted},
	"will be replaced, as requested":                          {evidence.Replace, evidence.Requested},
	"will be replaced due to changes in replace_triggered_by": {evidence.Replace, evidence.Triggered},
	"will be destroyed":                                       {action: evidence.Delete},
	"will be read during apply":                               {action: evidence.Read},
	"will no longer be managed by Terraform, but will not be destroyed": {action: evidence.Forget},
	"will no longer be managed by Terraform":                            {action: evidence.Forget},
	"will be removed from the OpenTofu state but will not be destroyed": {action: evidence.Forget},
	"has changed":      {},
	"has been changed": {},
}

// remarks are the reasons that stand between a heading and its resource.
var remarks = map[string]evidence.Reason{
	"# (config refers to values not yet known)":                  evidence.ConfigUnknown,
	"# (depends on a resource or a module with changes pending)": evidence.Pending,
	"# (config will be reloaded to verify a check block)":        evidence.CheckBlock,
}

// Limits on the text of one resource.
const (
	maxLines = 500_000
	maxBytes = 64 << 20
)

// Reader gathers plans from the console lines of one stream.
type Reader struct {
	// Begin is called at the first line of each plan; the Plan fills as more lines come.
	Begin func(*Plan)
	// Spend, if set, is told roughly how many bytes each line keeps.
	Spend func(bytes int)

	plan *Plan
	// prefix is learnt from each heading: it need not be that of the log's records.
	prefix   framing.Prefix
	resource *evidence.Resource
	// last is the resource that ended last, below which its actions are listed.
	last *evidence.Resource
	body []string
	size int
}

// Line takes the next console line.
func (r *Reader) Line(line []byte) {
	if r.resource != nil {
		text, fits := r.prefix.Strip(line)
		if !fits {
			return
		}
		if !interrupts(text) {
			r.bodyLine(string(bytes.TrimRight(text, " ")))
			return
		}
	}
	if at := bytes.Index(line, []byte(" # ")); at >= 0 && r.heading(line[:at], string(bytes.TrimRight(line[at+3:], " "))) {
		return
	}
	switch {
	case r.plan != nil && holds(line, `    action "`):
		r.action(string(line))
	case r.plan != nil && holds(line, "Plan: ") && holds(line, " to destroy"):
		r.plan.Miscounted = r.plan.listsFewerThan(line)
		r.finish()
	case saysNoResourceChanges(line):
		r.begin()
		r.finish()
	}
}

func holds(line []byte, phrase string) bool { return bytes.Contains(line, []byte(phrase)) }

// interrupts reports whether a line is a heading or a summary, which ends a resource that was not closed.
func interrupts(text []byte) bool {
	isHeading := bytes.HasPrefix(text, []byte("  # ")) && !bytes.HasPrefix(text, []byte("  # ("))
	return isHeading || bytes.HasPrefix(text, []byte("Plan: "))
}

// saysNoResourceChanges reports whether the line ends a plan that has no summary.
func saysNoResourceChanges(line []byte) bool {
	if holds(line, "You can apply this plan to save these new output values") {
		return true
	}
	// Versions differ in the case of the I.
	return holds(line, "No changes. ") && (holds(line, "nfrastructure ") || holds(line, "No objects need"))
}

// action reads `action "local_command" "restart" {`, which stands below the change that invokes it.
func (r *Reader) action(line string) {
	if labels := text.QuotedList(line); len(labels) == 2 && r.last != nil {
		r.spend(lineCost + len(line))
		invoked := r.last.Address.Config().Module() + "action." + labels[0] + "." + labels[1]
		r.last.Invokes = append(r.last.Invokes, address.Config(invoked))
	}
}

// The bytes that a resource and a line of it take beside their text, roughly.
const resourceCost, lineCost = 2048, 200

func (r *Reader) spend(bytes int) {
	if r.Spend != nil {
		r.Spend(bytes)
	}
}

// Close takes what there is of a resource that the input cut off.
func (r *Reader) Close() { r.endResource(false) }

func (r *Reader) begin() {
	if r.plan == nil {
		r.plan = &Plan{Drifted: map[address.Instance][]evidence.Note{}}
		r.Begin(r.plan)
	}
}

func (r *Reader) finish() {
	r.endResource(false)
	r.plan.Whole = !r.plan.Miscounted
	r.plan = nil
}

// listsFewerThan checks the summary, which counts a replacement twice.
func (p *Plan) listsFewerThan(summary []byte) bool {
	counted := 0
	words := strings.Fields(string(summary))
	for i := 2; i < len(words); i++ {
		if verb := strings.TrimRight(words[i], ",."); verb == "add" || verb == "change" || verb == "destroy" {
			count, _ := strconv.Atoi(words[i-2])
			counted += count
		}
	}
	for _, change := range p.Changes {
		counted--
		if change.Action == evidence.Replace {
			counted--
		}
	}
	return counted > 0
}

// heading begins a resource if text is an address and what happens to it. before is what stood before the #.
func (r *Reader) heading(before []byte, text string) bool {
	addr, rest := address.Cut(text)
	var deposed string
	if key, isDeposed := strings.CutPrefix(rest, "(deposed object "); isDeposed {
		deposed, rest, _ = strings.Cut(key, ") ")
	}
	found, known := headings[rest]
	if !known || !strings.Contains(string(addr), ".") {
		return false
	}
	r.endResource(false)
	r.begin()
	// A heading is indented by two blanks, but Terraform indents that of a forgotten resource by one.
	if found.action != evidence.Forget || bytes.HasSuffix(before, []byte("  ")) {
		before = bytes.TrimSuffix(before, []byte(" "))
	}
	r.spend(resourceCost + len(text))
	r.prefix = append(r.prefix[:0], before...)
	r.resource = &evidence.Resource{Address: addr, Deposed: deposed, Action: found.action, Reason: found.reason}
	if found.action != evidence.Undecided {
		r.plan.Changes = append(r.plan.Changes, r.resource)
	}
	return true
}

func (r *Reader) bodyLine(text string) {
	trimmed := strings.TrimSpace(text)
	opened := len(r.body) > 0
	opens := strings.Contains(text, ` "`) && !strings.HasPrefix(trimmed, "#")
	switch {
	case !opened && remarks[trimmed] != evidence.NoReason:
		r.resource.Reason = remarks[trimmed]
	case !opened && !opens:
		// Any other remark says nothing that is used.
	case text == "    }", !opened && strings.HasSuffix(text, "{}"):
		r.endResource(true)
	default:
		r.resource.CreateFirst = r.resource.CreateFirst || strings.HasPrefix(text, "+/-")
		r.body = append(r.body, text)
		r.spend(lineCost + len(text))
		r.size += len(text)
		if len(r.body) > maxLines || r.size > maxBytes {
			r.plan.Skipped++
			r.endResource(false)
		}
	}
}

// endResource keeps values only of a whole body: half of one would hide the attributes that changed.
func (r *Reader) endResource(whole bool) {
	resource, lines := r.resource, r.body
	r.last = resource
	r.resource = nil
	r.body = nil
	r.size = 0
	if resource == nil || !whole || len(lines) == 0 {
		return
	}
	detail := parseBody(lines[1:])
	if detail == nil {
		r.plan.Skipped++
		return
	}
	switch resource.Action {
	case evidence.Undecided:
		for _, d := range value.Diff(detail.Prior, detail.Planned) {
			note := evidence.Note{Path: d.Path, Was: d.Before, Now: d.After}
			r.plan.Drifted[resource.Address] = append(r.plan.Drifted[resource.Address], note)
		}
	case evidence.Create, evidence.Read:
		detail.Prior = value.Of(value.Null)
	case evidence.Delete, evidence.Forget:
		detail.Planned = value.Of(value.Null)
	}
	resource.Detail = detail
}
