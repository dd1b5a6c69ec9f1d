package plantext

import (
	"regexp"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// sides are one value before and after the change.
type sides struct{ before, after value.Value }

// body parses the lines of one resource.
type body struct {
	lines  []line
	detail *evidence.Detail
	// line is the current line, and rest what is left of its text.
	line line
	rest string
	// comments holds the comment lines just before the current one.
	comments string
	// document is the path of the JSON string that is being read, if any.
	document value.Path
	depth    int
	// tooDeep is set once the nesting has passed value.MaxDepth.
	tooDeep bool

	// fragment is set when changed lines may be missing or misread, and redacted when a changed value is.
	fragment, redacted bool
	// elisions and changes count the lines that stand for others, and those that have a marker.
	elisions, changes int
}

// parseBody returns nil for a body that is nested too deeply.
func parseBody(lines []line) *body {
	b := &body{lines: lines, detail: &evidence.Detail{}}
	state := b.nested(updated, func() sides { return b.entries(nil, true) })
	if b.tooDeep {
		return nil
	}
	b.fragment = b.fragment || len(b.lines) > 0
	b.detail.States = evidence.States{Prior: state.before, Planned: state.after, Fidelity: evidence.Printed}
	return b
}

func (b *body) advance() {
	b.line = b.lines[0]
	b.lines = b.lines[1:]
	b.rest = b.line.text
}

// hidden says what the comments and elisions within a container stand for.
type hidden struct{ items, blocks bool }

// next moves to the next line with content, and reports false at one that closes a container.
func (b *body) next(unseen *hidden) bool {
	b.comments = ""
	for len(b.lines) > 0 {
		b.advance()
		switch {
		case b.line.kind == commentLine:
			counts := strings.HasSuffix(b.rest, " hidden)")
			unseen.blocks = unseen.blocks || (counts && strings.Contains(b.rest, "block"))
			unseen.items = unseen.items || (counts && !strings.Contains(b.rest, "block"))
			b.comments += b.rest
		case b.line.kind == elision:
			b.elide(unseen)
		case b.line.closes:
			b.rest = b.rest[1:]
			return false
		default:
			if b.line.mark != unchanged {
				b.changes++
			}
			return true
		}
	}
	// The count of hidden blocks comes last, so after it only the resource's brace can be missing.
	endsWithCount := b.depth == 1 && strings.Contains(b.comments, "unchanged block")
	b.fragment = b.fragment || !endsWithCount
	b.line = line{}
	b.rest = ""
	return false
}

// elide skips a line that stands for others. With a marker, those were changes.
func (b *body) elide(unseen *hidden) {
	*unseen = hidden{items: true, blocks: true}
	b.elisions++
	b.fragment = b.fragment || b.line.mark != unchanged
}

// take moves past the literal, if the rest of the line starts with it.
func (b *body) take(literal string) (found bool) {
	b.rest, found = strings.CutPrefix(b.rest, literal)
	return found
}

// attribute reads a name or a quoted key, with its equals sign. Old versions do not quote a key of JSON, whatever it
// holds.
func (b *body) attribute() (step value.Step, found bool) {
	key, rest, isQuoted := text.CutQuoted(b.rest)
	if isQuoted {
		step = value.Step{Kind: value.Key, Name: key}
		rest, found = strings.CutPrefix(strings.TrimPrefix(rest, " "), "=")
	} else {
		key, rest, found = strings.Cut(b.rest, "=")
		step = value.Step{Name: strings.TrimSuffix(key, " ")}
		found = found && step.Name != "" && (b.document != nil || !strings.ContainsAny(step.Name, ` "`))
	}
	if found {
		b.rest = strings.TrimPrefix(rest, " ")
	}
	return step, found
}

// blockStart matches a block's name, and its label if it is one of a map.
var blockStart = regexp.MustCompile(`^([^\s"{]+) ("(?:[^"\\]|\\.)*" )?(\{|\(known after apply\))`)

// entries reads a block, an object or a map up to its closing line.
func (b *body) entries(path value.Path, isBlock bool) sides {
	before, after := map[string]value.Value{}, map[string]value.Value{}
	form := value.Object
	var unseen hidden
	blocks := map[string]*pairing{}
	for b.next(&unseen) {
		if step, isAttribute := b.attribute(); isAttribute {
			// An attribute that is not set is null, while a key of a map or of JSON is not there at all.
			gone := value.Of(value.Null)
			if step.Kind == value.Key || b.document != nil {
				gone = value.Of(value.Missing)
			}
			if step.Kind == value.Key && b.document == nil {
				form = value.Dictionary
			}
			entry := b.change(path.Child(step), gone)
			before[step.Name], after[step.Name] = entry.before, entry.after
		} else if start := blockStart.FindStringSubmatch(b.rest); start != nil {
			name := start[1]
			if blocks[name] == nil {
				blocks[name] = newPairing()
			}
			b.rest = b.rest[len(start[0])-len(start[3]):]
			b.block(path.Child(value.Step{Name: name}), blocks[name])
		} else {
			b.unreadableLine(&unseen)
		}
	}
	if strings.Contains(b.comments, "is (or was) sensitive") {
		return b.sensitive(path, updated, "")
	}
	for name, list := range blocks {
		lists := list.sides(unseen.blocks)
		before[name], after[name] = lists.before, lists.after
	}
	// A block never shows its null attributes, so it is always only a part.
	partial := isBlock || unseen.items
	return sides{mapOf(before, form, partial), mapOf(after, form, partial)}
}

func mapOf(entries map[string]value.Value, form value.Form, partial bool) value.Value {
	for key, entry := range entries {
		if entry.Kind == value.Missing && !partial {
			delete(entries, key)
		}
	}
	built := value.MapOf(entries)
	built.Partial = partial
	built.Form = form
	return built
}

// unreadableLine skips what is neither an attribute nor a block. Plain words stand for lines that were left out.
func (b *body) unreadableLine(unseen *hidden) {
	b.fragment = b.fragment || b.line.hasArrow || b.line.opens || strings.ContainsAny(b.rest, `="`)
	b.elide(unseen)
}

// block reads one nested block, and adds it to the list of its name.
func (b *body) block(path value.Path, list *pairing) {
	mark := b.line.mark
	b.notes(path)
	if b.take(unknownText) {
		list.unknown = true
		return
	}
	empty := value.Value{Kind: value.Map, Partial: true}
	block := sides{empty, empty}
	if b.line.opens {
		block = b.nested(mark, func() sides { return b.entries(path.Child(value.Step{Kind: value.SomeIndex}), true) })
	} else if !b.take("{}") && mark != unchanged {
		// Somebody shortened it to `{ ... }`.
		b.fragment = true
	}
	list.unknown = list.unknown || strings.Contains(b.rest, unknownText)
	switch mark {
	case added:
		block.before = value.Of(value.Missing)
	case removed:
		block.after = value.Of(value.Missing)
	}
	list.add(block)
}

// elements reads a list or set up to its closing line.
func (b *body) elements(path value.Path) sides {
	list := newPairing()
	list.inDocument = b.document != nil
	var unseen hidden
	for b.next(&unseen) {
		list.add(b.change(path.Child(value.Step{Kind: value.SomeIndex}), value.Of(value.Missing)))
	}
	return list.sides(unseen.items)
}

// nested reads the container that a line with the marker opens. Past the limit on depth it drops the remaining lines,
// which ends every level.
func (b *body) nested(mark marker, read func() sides) sides {
	b.depth++
	defer func() { b.depth-- }()
	if b.depth > value.MaxDepth {
		b.lines = nil
		b.tooDeep = true
	}
	elisions, changes := b.elisions, b.changes
	found := read()
	// Lines that were left out may be unchanged ones only in a container that shows another change.
	showsChange := mark == updated && b.changes > changes
	if b.elisions > elisions && mark != unchanged && !showsChange {
		b.fragment = true
	}
	return found
}
