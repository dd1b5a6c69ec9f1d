package plantext

import (
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// sides are one value before and after the change.
type sides struct{ before, after value.Value }

// marker is the symbol before a line.
type marker byte

const (
	unchanged marker = ' '
	added     marker = '+'
	removed   marker = '-'
	updated   marker = '~'
)

// body parses the lines of one resource.
type body struct {
	lines  []string
	detail *evidence.Detail
	// rest is what is left of the current line, and column is where its text began.
	rest   string
	column int
	depth  int
	// tooDeep is set once the nesting has passed value.MaxDepth.
	tooDeep bool
	// document is the path of the JSON string that is being read, if any.
	document value.Path
	// comments holds the comment lines just before the current one.
	comments string
}

// parseBody returns nil for a body that is nested too deeply.
func parseBody(lines []string) *evidence.Detail {
	b := body{lines: lines, detail: &evidence.Detail{MarksKnown: true}}
	state := b.entries(nil, true)
	if b.tooDeep {
		return nil
	}
	b.detail.States = evidence.States{Prior: state.before, Planned: state.after, Rendered: true}
	return b.detail
}

// next moves to the next line with content. more is false at one that closes a container,
// and hidden is set where a comment on the way counted unchanged attributes or elements.
func (b *body) next() (mark marker, hidden, more bool) {
	b.comments = ""
	for len(b.lines) > 0 {
		line := b.nextLine()
		mark, b.rest = cutMarker(line)
		b.column = len(line) - len(b.rest)
		switch {
		case b.rest == "":
		case b.rest[0] == '#':
			countsHidden := strings.HasSuffix(b.rest, " hidden)") && !strings.Contains(b.rest, "block")
			hidden = hidden || countsHidden
			b.comments += b.rest
		case strings.Contains("}])", b.rest[:1]):
			b.rest = b.rest[1:]
			return mark, hidden, false
		default:
			return mark, hidden, true
		}
	}
	b.rest = ""
	return unchanged, hidden, false
}

func (b *body) nextLine() string {
	line := b.lines[0]
	b.lines = b.lines[1:]
	return line
}

// cutMarker takes the indentation and the marker off a line.
func cutMarker(line string) (mark marker, rest string) {
	rest = strings.TrimLeft(line, " ")
	if len(rest) > 2 && rest[1] == ' ' && strings.Contains("+-~", rest[:1]) {
		return marker(rest[0]), rest[2:]
	}
	return unchanged, rest
}

// take moves past the literal, if the rest of the line starts with it.
func (b *body) take(literal string) (found bool) {
	b.rest, found = strings.CutPrefix(b.rest, literal)
	return found
}

// name reads an attribute's name or a quoted key.
func (b *body) name() value.Step {
	if key, rest, ok := text.CutQuoted(b.rest); ok {
		b.rest = strings.TrimLeft(rest, " ")
		return value.Step{Kind: value.Key, Name: key}
	}
	name, rest, _ := strings.Cut(b.rest, " ")
	b.rest = strings.TrimLeft(rest, " ")
	return value.Step{Name: name}
}

// entries reads a block, an object or a map up to its closing line.
func (b *body) entries(path value.Path, isBlock bool) sides {
	before, after := map[string]value.Value{}, map[string]value.Value{}
	// A block never shows its null attributes, so it is always only a part.
	partial := isBlock
	form := value.Object
	blocksHidden := false
	var blocks []string
	for {
		mark, hidden, more := b.next()
		partial = partial || hidden
		blocksHidden = blocksHidden || strings.Contains(b.comments, "unchanged block")
		if !more {
			if strings.Contains(b.comments, "is (or was) sensitive") {
				return b.sensitive(path, updated, "")
			}
			break
		}
		step := b.name()
		if !b.take("= ") {
			blocks = append(blocks, step.Name)
			before[step.Name], after[step.Name] = b.block(path.Child(step), mark, sides{before[step.Name], after[step.Name]})
			continue
		}
		// An attribute that is not set is null, while a key of a map or of JSON is not there at all.
		gone := value.Of(value.Null)
		if step.Kind == value.Key || b.document != nil {
			gone = value.Of(value.Missing)
		}
		if step.Kind == value.Key && b.document == nil {
			form = value.Dictionary
		}
		entry := b.change(path.Child(step), mark, gone)
		before[step.Name], after[step.Name] = entry.before, entry.after
	}
	build := func(entries map[string]value.Value) value.Value {
		for _, name := range blocks {
			list := entries[name]
			list.Partial = blocksHidden
			entries[name] = list
		}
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
	return sides{build(before), build(after)}
}

// block reads one nested block, and adds it to the lists of its name.
func (b *body) block(path value.Path, mark marker, lists sides) (before, after value.Value) {
	lists = sides{lists.before.Or(value.ListOf()), lists.after.Or(value.ListOf())}
	// A block of a map has a label.
	if strings.HasPrefix(b.rest, `"`) {
		b.name()
	}
	if b.take(unknownText) {
		return lists.before, value.Of(value.Unknown)
	}
	at := path.Child(value.Step{Kind: value.SomeIndex})
	b.comment(path)
	empty := value.Value{Kind: value.Map, Partial: true}
	block := sides{empty, empty}
	if !b.take("{}") && b.take("{") {
		block = b.nested(func() sides { return b.entries(at, true) })
	}
	if mark != added && lists.before.Kind == value.List {
		lists.before.Items = append(lists.before.Items, block.before)
	}
	if strings.Contains(b.rest, unknownText) {
		lists.after = value.Of(value.Unknown)
	} else if mark != removed && lists.after.Kind == value.List {
		lists.after.Items = append(lists.after.Items, block.after)
	}
	return lists.before, lists.after
}

// elements reads a list or set up to its closing line.
func (b *body) elements(path value.Path) sides {
	list := sides{value.ListOf(), value.ListOf()}
	for {
		mark, hidden, more := b.next()
		if hidden {
			list.before.Partial, list.after.Partial = true, true
		}
		if !more {
			return list
		}
		element := b.change(path.Child(value.Step{Kind: value.SomeIndex}), mark, value.Of(value.Missing))
		if element.before.Kind != value.Missing {
			list.before.Items = append(list.before.Items, element.before)
		}
		if element.after.Kind != value.Missing {
			list.after.Items = append(list.after.Items, element.after)
		}
	}
}

// nested reads one level deeper. Past the limit it drops the remaining lines, which ends every level.
func (b *body) nested(read func() sides) sides {
	b.depth++
	defer func() { b.depth-- }()
	if b.depth > value.MaxDepth {
		b.lines = nil
		b.tooDeep = true
	}
	return read()
}
