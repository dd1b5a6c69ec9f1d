package plantext

import (
	"regexp"
	"slices"
	"strings"
)

// This file reads what people and bots write around a plan.

var (
	// section matches the title of a part of a bug report.
	section = regexp.MustCompile(`(?i)^[#*_>\s]*(expected|actual|current)( (behaviou?r|results?|output))?[\s*_:]*$`)
	// project matches the title of each of several plans in an Atlantis comment, and its line in the list above them.
	project = regexp.MustCompile("^(#+ )?\\d+\\. (?:project: `([^`]*)` )?dir: `([^`]*)` workspace: `([^`]*)`")
	// unmarkedChange matches a changed string or number that has lost its marker, and no code that has an arrow.
	unmarkedChange = regexp.MustCompile(`^[a-z_]\w* += (".*" -> ".*"|[\d.]+ -> [\d.]+)( # forces replacement)?\W*$`)
	// oldAttribute matches a change as Terraform printed it before 0.12.
	oldAttribute = regexp.MustCompile(`[\w%#]: +(".*"|<\w+>) => ["<]`)
	// oldResource matches the line that opens a resource there, as in `-/+ a.b[0] (new resource required)`.
	oldResource = regexp.MustCompile(`(^|\s)([-+~]|-/\+|<=) [a-z][\w-]*(\.[\w-]+)+(\[\d+\])?( \([a-z ]+\))*\s*$`)
)

// maxTitle bounds the length of a line that may be the title of a section.
const maxTitle = 40

// prose reads a line that is no part of any resource so far.
func (r *Reader) prose(raw, line string) {
	if len(line) < maxTitle && section.MatchString(line) {
		r.expecting = strings.Contains(strings.ToLower(line), "expected")
	}
	if strings.Contains(line, " => ") && oldAttribute.MatchString(line) {
		r.OldLayout = true
	}
	if r.plan != nil && oldResource.MatchString(line) {
		r.plan.OldLayout = true
	}
	if strings.Contains(line, " workspace: `") {
		r.title(line)
	}
	if r.closed != nil {
		r.afterClosingBrace(line)
	}
	if !r.found && r.orphan == nil {
		r.beginOrphan(raw, line)
	}
	if r.block == nil && strings.Contains(line, " be ") {
		r.newHeading(findBareHeading(line))
	}
}

// beginOrphan begins a block at a changed attribute that has no resource above it.
func (r *Reader) beginOrphan(raw, line string) {
	before := usualMarginOf(line)
	stripped, _ := before.strip(line)
	stripped = strings.TrimLeft(stripped, "`"+blanks)
	if mark, _ := cutMarker(stripped); mark == unchanged {
		// A copy of one line often begins at the name.
		if strings.Contains(stripped, arrow) && unmarkedChange.MatchString(stripped) {
			r.block = &block{kind: orphanBlock}
			r.block.take("~ " + strings.TrimRight(stripped, "`"+blanks))
		}
		return
	}
	if l := readLine(stripped); l.changesAttribute() {
		r.block = &block{kind: orphanBlock, margin: before}
		r.block.take(strings.Trim(raw, "`"))
	}
}

// title notes which of a comment's projects the next plan is of: "stack", or "stack (prod)" in that workspace.
// Projects that share both are told apart by their names, as in "stack: live".
func (r *Reader) title(line string) {
	match := project.FindStringSubmatch(line)
	if match == nil {
		return
	}
	isTitle, name, unit, workspace := match[1] != "", match[2], match[3], match[4]
	if workspace != "default" {
		unit += " (" + workspace + ")"
	}
	if r.projectNames == nil {
		r.projectNames = map[string][]string{}
	}
	// Two names are enough to know that there are several.
	if names := r.projectNames[unit]; len(names) < 2 && !slices.Contains(names, name) {
		r.spend(lineCost + len(line))
		r.projectNames[unit] = append(names, name)
	}
	if !isTitle {
		return
	}
	r.endHeading()
	r.abandon()
	r.finished, r.refreshed = nil, nil
	r.project = unit
	if len(r.projectNames[unit]) > 1 && name != "" {
		r.project += ": " + name
	}
}

// afterClosingBrace looks for changes below the brace that seemed to close a resource. That brace then closed
// a block whose start was left out.
func (r *Reader) afterClosingBrace(line string) {
	stripped, _ := r.closed.margin.strip(line)
	l := readLine(stripped)
	switch {
	case l.changesAttribute() && r.last != nil && r.last.Detail != nil && r.plan != nil:
		r.last.Detail.Fragment = true
		r.plan.problem(cutShort, string(r.last.Address))
		r.closed = nil
	case l.kind == content && !l.closes && !named.MatchString(l.text):
		r.closed = nil
	}
}
