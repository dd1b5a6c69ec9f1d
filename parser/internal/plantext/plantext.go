// Package plantext reads the plan that Terraform prints for people, as it stands in `2>&1`, CI logs, comments and bug
// reports.
//
// Its values are views: they hide unchanged parts, and "" against null. It names what it cannot read for sure.
// It does not read the layout that Terraform had before 0.12.
package plantext

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// Reader gathers plans from the console lines of one stream.
type Reader struct {
	// Begin is called once for each plan; the Plan fills as more lines come.
	Begin func(*Plan)
	// Spend, if set, is told roughly how many bytes are kept.
	Spend func(bytes int)
	// InLog is set by the caller while the lines lie among the records of a plan. A record may quote anything,
	// so a resource then needs its heading.
	InLog bool
	// OldLayout is set once a line has shown a change as Terraform printed it before 0.12.
	OldLayout bool
	// BareReturns is set once a resource has stood in lines that end in a carriage return alone.
	BareReturns bool

	// plan is open, and finished is the one before it, below whose summary outputs and actions are listed.
	plan, finished *draft
	// heading waits for its resource, and block is the resource that is being gathered.
	heading *heading
	block   *block
	// last is the change that ended last, below which its actions are listed. closed is its block, until other text
	// follows.
	last   *evidence.Resource
	closed *block
	// orphan is the first run of attributes without a resource. It counts only in a text that has no plan.
	orphan *block
	found  bool
	// outputs is the list of outputs that has just ended.
	outputs *block

	// escaped is set once the plan has shown that it went through HTML.
	escaped bool
	// expecting is set within the part of a bug report that says what should have happened.
	expecting bool
	project   string
	// projectNames holds the names of the Atlantis projects in each directory and workspace.
	projectNames map[string][]string
	// refreshed gathers the next plan's Refreshed.
	refreshed map[address.Instance]string
}

// Line takes the next console line.
func (r *Reader) Line(line []byte) {
	idle := r.block == nil && r.heading == nil && r.outputs == nil
	if idle && !r.mayBelongToPlan(line) {
		return
	}
	raw := string(line)
	if idle && strings.Contains(raw, "{\r") && strings.Contains(raw, `resource "`) {
		r.BareReturns = true
		return
	}
	if r.block != nil {
		taken := r.block.take(raw)
		if r.block.ended {
			r.endBlock()
		}
		if taken {
			return
		}
	}
	r.between(raw)
}

// InResource reports whether the last line lay within a resource's block, whose strings may hold any text.
func (r *Reader) InResource() bool { return r.block != nil && r.block.kind == resourceBlock }

// planWords has a word of each sentence, of a refresh line, and of an action's opening line.
var planWords = [][]byte{
	[]byte("action"), []byte("Plan:"), []byte("hanges"), []byte(" plan"), []byte("Warning:"), []byte("Refreshing"),
}

// mayBelongToPlan skips most lines of a log at little cost: the nodes of a graph, and the bodies of requests.
func (r *Reader) mayBelongToPlan(line []byte) bool {
	if bytes.IndexByte(line, '#') >= 0 {
		return true
	}
	if bytes.Contains(line, []byte(" - *")) {
		return false
	}
	return !r.InLog || slices.ContainsFunc(planWords, func(word []byte) bool { return bytes.Contains(line, word) })
}

// between reads a line that lies in no block.
func (r *Reader) between(raw string) {
	escaped := showsEscaping(raw)
	line := raw
	if escaped || r.escaped {
		line = html.UnescapeString(raw)
	}
	line = plainQuotes(line)
	if r.refreshLine(line) {
		return
	}
	said := findSentence(line)
	if r.outputs != nil && r.endOutputs(said) {
		return
	}
	if r.opening(line) || r.newHeading(findHeading(line)) {
		r.escaped = r.escaped || escaped
		if r.block != nil {
			r.block.escaped = r.escaped
		}
		return
	}
	if said != noSentence {
		r.endHeading()
		r.sentence(said, line)
		return
	}
	if r.heading != nil && r.belowHeading(raw, line) {
		return
	}
	if strings.Contains(line, `action "`) {
		r.action(line)
	}
	if !r.InLog {
		r.prose(raw, line)
	}
}

// NewRun forgets the refresh lines of a run that printed no plan.
func (r *Reader) NewRun() { r.refreshed = nil }

// refreshLine reads `a.b: Refreshing state... [id=i-1]`, and reports whether the line is one.
func (r *Reader) refreshLine(line string) bool {
	before, after, found := strings.Cut(line, ": Refreshing state...")
	if !found {
		return false
	}
	// A CI prefix may stand before the address, whose keys may hold blanks.
	var addr address.Instance
	for rest := strings.TrimLeft(before, blanks); rest != ""; rest = strings.TrimLeft(rest, blanks) {
		addr, rest = address.Cut(rest)
	}
	beforeKeys, _, _ := strings.Cut(string(addr), "[")
	addr = addr[strings.LastIndexByte(beforeKeys, ':')+1:]
	_, id, _ := strings.Cut(after, "[id=")
	// Terraform shortens a long id in the middle.
	if id = strings.TrimSuffix(strings.TrimRight(id, blanks), "]"); strings.Contains(id, "...") {
		id = ""
	}
	if r.refreshed == nil {
		r.refreshed = map[address.Instance]string{}
	}
	r.spend(lineCost + len(line))
	r.refreshed[addr] = id
	return true
}

// endOutputs takes the line after a list of outputs, and reports whether it only belongs to the plan that has finished.
func (r *Reader) endOutputs(said sentence) bool {
	if said != onlyOutputs {
		r.addOutputs(false)
		return false
	}
	// Terraform also says this below a plan that only moves, imports or refreshes.
	continues := r.plan == nil && r.finished != nil && len(r.finished.Changes) == 0 && r.finished.mayListOutputsBelow()
	r.addOutputs(!continues)
	return continues
}

// opening begins a block if the line opens a resource.
func (r *Reader) opening(text string) bool {
	opened := findOpening(text)
	if opened == nil {
		return false
	}
	if r.heading != nil && !opened.belongsTo(r.heading) {
		r.endHeading()
	}
	if r.heading == nil && r.InLog {
		return false
	}
	r.block = &block{heading: r.heading, opening: opened, margin: marginOf(opened.margin)}
	if r.heading != nil && len(r.block.margin.prefix) > 0 {
		_, r.block.margin.confirmed = r.block.margin.strip(r.heading.margin)
	}
	r.heading = nil
	r.closed = nil
	// Attributes that have lost their line ends cannot be told apart.
	if strings.Contains(opened.rest, "=") {
		r.block.add(line{kind: elision, mark: updated})
	}
	// A resource with nothing to show closes in the same line.
	if inside, _, closes := strings.Cut(opened.rest, "}"); closes {
		if strings.TrimSpace(inside) != "" {
			r.block.add(line{kind: elision, mark: unchanged})
		}
		r.block.add(readLine("}"))
		r.endBlock()
	}
	return true
}

func (r *Reader) newHeading(found *heading) bool {
	// A remark may look like a heading that is not in the table.
	if found == nil || (found.tentative && r.heading != nil && !r.heading.tentative && !r.heading.distant) {
		return false
	}
	r.endHeading()
	r.heading = found
	// In a log, the plan goes to the run that is writing now.
	if r.InLog && !found.tentative && found.state != evidence.Invoked {
		r.begin()
	}
	return true
}

// belowHeading takes a line that follows a heading, and reports whether it belongs to it.
func (r *Reader) belowHeading(raw, line string) bool {
	before := marginOf(r.heading.margin)
	if r.heading.distant {
		return false
	}
	before.confirm(line)
	stripped, _ := before.strip(line)
	l := readLine(stripped)
	switch {
	case l.kind != content || isFence(l.text) || strings.HasPrefix(l.text, "("):
		r.heading.remark(line)
	case !r.heading.tentative && named.MatchString(l.text):
		r.block = &block{kind: orphanBlock, heading: r.heading, margin: before, escaped: r.escaped}
		r.heading = nil
		r.block.take(raw)
	default:
		r.heading.distant = true
		return false
	}
	return true
}

// endHeading lists a heading whose resource did not follow.
func (r *Reader) endHeading() {
	if r.heading != nil && !r.heading.tentative {
		r.addResource(&block{heading: r.heading})
	}
	r.heading = nil
}

// action reads `action "local_command" "restart" {`, which stands below the change that invokes it.
func (r *Reader) action(line string) {
	if labels := text.QuotedList(line); len(labels) == 2 && r.last != nil && strings.HasSuffix(line, "{") {
		r.spend(lineCost + len(line))
		invoked := r.last.Address.Config().Module() + "action." + labels[0] + "." + labels[1]
		r.last.Invokes = append(r.last.Invokes, address.Config(invoked))
	}
}

func (r *Reader) sentence(said sentence, line string) {
	r.closed = nil
	hasChanges := r.plan != nil && len(r.plan.Changes) > 0
	switch said {
	case driftFollows, changesFollow:
		if hasChanges {
			r.abandon()
		}
		r.open().inDrift = said == driftFollows
		r.plan.introduced = true
		r.plan.Failed = strings.Contains(line, "encountered a problem")
	case outputsFollow:
		r.block = &block{kind: outputsBlock, margin: marginOf(line[:strings.Index(line, "Changes to")]),
			escaped: r.escaped}
	case summary:
		// A comment on a pull request repeats the summary above or below the plan.
		if r.plan != nil {
			r.begin()
			r.plan.check(countOf(line))
			r.finish()
		}
	case targeting:
		if r.finished != nil {
			r.finished.Targeted = true
		}
	case refreshOnly:
		if r.plan != nil && !hasChanges {
			r.begin()
			r.plan.RefreshOnly = true
			r.finish()
		}
	case noChanges, onlyOutputs:
		// A bug report quotes this sentence as what it wishes for.
		if r.expecting || (hasChanges && !r.InLog) {
			return
		}
		if hasChanges {
			r.abandon()
		}
		r.begin()
		r.finish()
	}
}

// Close takes what there is of a resource that the input cut off.
func (r *Reader) Close() {
	if r.block != nil {
		r.endBlock()
	}
	r.addOutputs(false)
	r.endHeading()
	if !r.found && r.orphan != nil {
		r.addResource(r.orphan)
	}
}

// open returns the plan that is being read, which may be new.
func (r *Reader) open() *draft {
	if r.plan == nil {
		r.plan = newDraft(r.project)
		r.plan.Refreshed, r.refreshed = r.refreshed, nil
	}
	return r.plan
}

// begin hands the open plan over. Until then it may be no more than a sentence, or a quotation of the plan before.
func (r *Reader) begin() {
	if plan := r.open(); !plan.begun {
		plan.begun = true
		r.found = true
		r.Begin(plan.Plan)
	}
}

func (r *Reader) finish() {
	r.plan.Whole = !r.plan.Miscounted
	r.finished = r.plan
	r.abandon()
}

// abandon leaves the open plan as it is.
func (r *Reader) abandon() {
	r.plan = nil
	r.last = nil
	r.escaped = false
}

// The bytes that a resource and a line of it take beside their text, roughly.
const resourceCost, lineCost = 2048, 200

func (r *Reader) spend(bytes int) {
	if r.Spend != nil {
		r.Spend(bytes)
	}
}
