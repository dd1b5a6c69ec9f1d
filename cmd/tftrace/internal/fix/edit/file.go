package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
)

// This file adds and removes text in native syntax. It touches no other byte, so comments, formatting and
// line ends stay.

// file is one in which edits are placed.
type file struct{ *config.File }

// indentStep is what `terraform fmt` indents by.
const indentStep = "  "

// edit gives the lines of the text the ending that the file has there.
func (f file) edit(start, end int, text string) Edit {
	lineBefore := f.Content[:f.lineStart(start)]
	line := f.Content[:f.nextLine(start)]
	if !bytes.HasSuffix(line, []byte("\n")) {
		// The last line has no ending of its own.
		line = lineBefore
	}
	if bytes.HasSuffix(line, []byte("\r\n")) {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	source := config.Source{File: f.Path, Line: bytes.Count(lineBefore, []byte("\n")) + 1}
	return Edit{Source: source, Start: start, End: end, Text: text}
}

func (f file) replacement(r hcl.Range, text string) Edit {
	return f.edit(r.Start.Byte, r.End.Byte, text)
}

func (f file) insertion(at int, text string, order rank, name string) Edit {
	edit := f.edit(at, at, text)
	edit.rank, edit.adds = order, name
	return edit
}

// skipBlanks returns the first offset, from this one on, that holds no space or tab.
func (f file) skipBlanks(offset int) int {
	return len(f.Content) - len(bytes.TrimLeft(f.Content[offset:], " \t"))
}

// blanksBefore returns where the spaces and tabs begin that end at an offset.
func (f file) blanksBefore(offset int) int { return len(bytes.TrimRight(f.Content[:offset], " \t")) }

// commaAfter returns the offset past the comma that follows an item, if one does.
func (f file) commaAfter(end int) (int, bool) {
	if next := f.skipBlanks(end); next < len(f.Content) && f.Content[next] == ',' {
		return next + 1, true
	}
	return end, false
}

// endsLine reports whether nothing but a comment follows an offset on its line.
func (f file) endsLine(offset int) bool {
	rest := string(bytes.TrimSpace(f.Content[offset:f.nextLine(offset)]))
	return rest == "" || strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "//")
}

// removal takes out an argument, a block or an item, with its comma and its lines. The comments in and after it stay.
func (f file) removal(r hcl.Range) Edit {
	start := r.Start.Byte
	end, hasComma := f.commaAfter(r.End.Byte)
	if !f.beginsLine(start) || !f.endsLine(end) {
		if hasComma {
			return f.edit(start, f.skipBlanks(end), "")
		}
		return f.edit(f.blanksBefore(start), end, "")
	}
	var kept strings.Builder
	for _, comment := range f.comments(start, f.nextLine(end)) {
		kept.WriteString(f.indentAt(start) + comment + "\n")
	}
	return f.edit(f.lineStart(start), f.nextLine(end), kept.String())
}

// assignment lines the = up with that of a neighbour, where the name is short enough.
func assignment(name, text string, neighbour hcl.Range, equals int) string {
	padding := max(equals-neighbour.Start.Byte-len(name), 1)
	return name + strings.Repeat(" ", padding) + "= " + text
}

// addArgument sets a name after a block's last argument.
func (f file) addArgument(header hcl.Range, body *hclsyntax.Body, name, text string) []Edit {
	var last *hclsyntax.Attribute
	for _, argument := range body.Attributes {
		if last == nil || argument.SrcRange.Start.Byte > last.SrcRange.Start.Byte {
			last = argument
		}
	}
	if last == nil {
		return f.addToBody(header, body, f.nextLine(body.SrcRange.Start.Byte), name+" = "+text, addsArgument, name)
	}
	line := assignment(name, text, last.NameRange, last.EqualsRange.Start.Byte)
	return f.addToBody(header, body, f.nextLine(last.SrcRange.End.Byte), line, addsArgument, name)
}

// addBlock puts a nested block at the end of a block.
func (f file) addBlock(header hcl.Range, body *hclsyntax.Body, name, text string) []Edit {
	if len(body.Attributes)+len(body.Blocks) > 0 {
		text = "\n" + text
	}
	return f.addToBody(header, body, f.lineStart(body.SrcRange.End.Byte-1), text, addsBlock, name)
}

// addToBody inserts lines at the start of a line. A block that stands on one line is opened up first.
func (f file) addToBody(header hcl.Range, body *hclsyntax.Body, at int, text string, order rank, name string) []Edit {
	outer := f.indentAt(header.Start.Byte)
	indent := f.indentWithin(body, outer)
	var lines strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		lines.WriteString(strings.TrimRight(indent+line, " \t") + "\n")
	}
	afterOpening, closing := body.SrcRange.Start.Byte+1, body.SrcRange.End.Byte-1
	if f.lineStart(closing) >= afterOpening {
		return []Edit{f.insertion(at, lines.String(), order, name)}
	}
	at = f.blanksBefore(closing)
	closes := f.edit(at, closing, "\n"+outer)
	closes.rank = closesBlock
	edits := []Edit{f.insertion(at, "\n"+strings.TrimSuffix(lines.String(), "\n"), order, name), closes}
	if at > afterOpening {
		edits = append(edits, f.edit(afterOpening, f.skipBlanks(afterOpening), "\n"+indent))
	}
	return edits
}

// indentWithin returns the indentation of what a body holds.
func (f file) indentWithin(body *hclsyntax.Body, outer string) string {
	first := body.SrcRange.End.Byte
	for _, argument := range body.Attributes {
		first = min(first, argument.SrcRange.Start.Byte)
	}
	for _, nested := range body.Blocks {
		first = min(first, nested.TypeRange.Start.Byte)
	}
	if first < body.SrcRange.End.Byte && f.beginsLine(first) {
		return f.indentAt(first)
	}
	return outer + indentStep
}

// addItems appends to an object or a tuple, whose last item is at last. That is empty if it has none.
func (f file) addItems(whole, last hcl.Range, items []string, isTuple bool) []Edit {
	closing := whole.End.Byte - 1
	afterComma, hasComma := f.commaAfter(last.End.Byte)
	name := strings.Join(items, ",")
	if f.beginsLine(closing) {
		indent, comma := f.indentAt(closing)+indentStep, ""
		if !last.Empty() && f.beginsLine(last.Start.Byte) {
			indent = f.indentAt(last.Start.Byte)
		}
		if isTuple || (hasComma && !last.Empty()) {
			comma = ","
		}
		var lines strings.Builder
		for _, item := range items {
			lines.WriteString(indent + indented(item, indent) + comma + "\n")
		}
		edits := []Edit{f.insertion(f.lineStart(closing), lines.String(), addsArgument, name)}
		if isTuple && !last.Empty() && !hasComma {
			edits = append(edits, f.insertion(last.End.Byte, ",", opensBlock, ""))
		}
		return edits
	}
	text := indented(strings.Join(items, ", "), f.indentAt(closing))
	switch {
	case last.Empty() && isTuple:
		return []Edit{f.insertion(closing, text, addsArgument, "")}
	case last.Empty():
		return []Edit{f.insertion(f.blanksBefore(closing), " "+text+" ", addsArgument, "")}
	case hasComma:
		return []Edit{f.insertion(afterComma, " "+text+",", addsArgument, name)}
	default:
		return []Edit{f.insertion(last.End.Byte, ", "+text, addsArgument, name)}
	}
}

// reordering puts the item at order[i] in place i. Items on lines of their own take their comments with them.
func (f file) reordering(items []hcl.Range, order []int, isTuple bool) []Edit {
	ownLines := !slices.ContainsFunc(items, func(item hcl.Range) bool {
		end, _ := f.commaAfter(item.End.Byte)
		return !f.beginsLine(item.Start.Byte) || !f.endsLine(end)
	})
	var edits []Edit
	for place, from := range order {
		switch moved, at := items[from], items[place]; {
		case from == place:
		case !ownLines:
			edits = append(edits, f.replacement(at, f.Text(moved)))
		default:
			end, _ := f.commaAfter(moved.End.Byte)
			comma := ""
			if _, hasComma := f.commaAfter(at.End.Byte); hasComma && isTuple {
				comma = ","
			}
			text := string(f.Content[f.commentsAbove(moved):moved.End.Byte]) + comma +
				string(f.Content[end:f.nextLine(end)])
			edits = append(edits, f.edit(f.commentsAbove(at), f.nextLine(at.End.Byte), text))
		}
	}
	return edits
}

// commentsAbove returns the start of an item's line, or of the comment lines right above it.
func (f file) commentsAbove(item hcl.Range) int {
	start := f.lineStart(item.Start.Byte)
	for start > 0 {
		above := f.lineStart(start - 1)
		if len(bytes.TrimSpace(f.Content[above:start])) == 0 || !f.endsLine(above) {
			break
		}
		start = above
	}
	return start
}

// lineStart returns the offset at which the line that holds an offset begins.
func (f file) lineStart(offset int) int { return bytes.LastIndexByte(f.Content[:offset], '\n') + 1 }

// nextLine returns the offset just past the line that holds an offset.
func (f file) nextLine(offset int) int {
	if width := bytes.IndexByte(f.Content[offset:], '\n'); width >= 0 {
		return offset + width + 1
	}
	return len(f.Content)
}

// indentAt returns the blanks with which the line that holds an offset begins.
func (f file) indentAt(offset int) string {
	line := f.Content[f.lineStart(offset):f.nextLine(offset)]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// beginsLine reports whether only blanks stand before an offset on its line.
func (f file) beginsLine(offset int) bool {
	return f.lineStart(offset)+len(f.indentAt(offset)) == offset
}

// comments returns those that stand between two offsets.
func (f file) comments(start, end int) []string {
	var found []string
	tokens, _ := hclsyntax.LexConfig(f.Content[start:end], f.Path, hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			found = append(found, strings.TrimRight(string(token.Bytes), "\r\n"))
		}
	}
	return found
}
