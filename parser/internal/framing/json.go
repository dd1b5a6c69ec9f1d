package framing

import (
	"bytes"
	"encoding/json"
	"slices"
)

// This file finds the JSON among a file's lines that is no compact record: a whole document such as a plan,
// or a record that was saved again with spaces or over many lines.

// documentKeys are the members that a plan or a state may start with, in the order of Terraform or of `jq -S`.
var documentKeys = []string{
	"format_version", "terraform_version", "variables", "planned_values", "resource_drift", "resource_changes",
	"output_changes",
	"prior_state", "configuration", "action_invocations", "applyable", "checks", "complete", "errored", "version",
	// HCP Terraform's redacted plan, and what OpenTofu has encrypted.
	"plan_format_version", "provider_format_version", "provider_schemas", "meta", "encrypted_data",
}

// maxIndent is how far an object may be indented: as in a JSON list or a Markdown code block, but not as a value in a
// printed plan.
const maxIndent = 4

// joiner gathers the lines of one JSON object.
type joiner struct {
	// prefix stood before the opening brace, and so before each line.
	prefix Prefix
	// opened is set after a line that holds the brace alone. The next line tells whether it is of interest.
	opened bool
	// depth counts the brackets that are open, and text is the object so far.
	depth    int
	text     []byte
	isRecord bool
	compact  bytes.Buffer
}

// JSON returns the whole of a JSON record, or nil.
func (l *Line) JSON() []byte { return l.json }

// joinJSON reports whether it took the line.
func (f *framer) joinJSON(line []byte) bool {
	j := &f.joiner
	if j.depth > 0 || j.opened {
		rest, fits := j.prefix.Strip(withoutEscapes(line))
		rest = bytes.TrimLeft(rest, blanks)
		if j.opened && fits && j.begins(rest) {
			j.text, j.depth = append(j.text[:0], '{'), 1
		}
		j.opened = false
		if j.depth > 0 && fits && continuesJSON(rest) {
			f.addJSON(rest)
			return true
		}
		f.endJSON()
	}
	if f.indented(line) {
		return false
	}
	brace := bytes.IndexByte(line[:min(len(line), maxPrefix)], '{')
	if brace < 0 {
		return false
	}
	before, object := line[:brace], line[brace:]
	if bytes.IndexByte(before, escape) >= 0 {
		before = stripColour(bytes.Clone(before))
	}
	if !f.mayPrecedeJSON(before) {
		return false
	}
	object = withoutEscapes(object)
	members := bytes.TrimLeft(object[1:], blanks)
	if len(members) > 0 && !j.begins(members) {
		return false
	}
	j.prefix = append(j.prefix[:0], before...)
	if len(members) == 0 {
		j.opened = true
		return false
	}
	// A long plan on one line is neither copied nor searched for its end. Its reader checks it.
	if !j.isRecord && len(object) > bufferSize && bytes.HasSuffix(object, []byte("}")) {
		f.emitJSON(object)
		return true
	}
	j.text = j.text[:0]
	f.addJSON(object)
	return true
}

// withoutEscapes takes the colour off what `jq -C` prints. JSON holds no raw escape, so other lines stay as they are.
func withoutEscapes(line []byte) []byte {
	if bytes.IndexByte(line, escape) < 0 {
		return line
	}
	return stripColour(bytes.Clone(line))
}

// mayPrecedeJSON reports whether the text before a brace is a CI system's prefix, and not a value in a printed plan, a
// provider's field, or the copy that GitHub's wrapper prints as "::debug::stdout:".
func (f *framer) mayPrecedeJSON(before []byte) bool {
	if len(bytes.TrimLeft(before, blanks)) == 0 {
		return len(before) <= maxIndent && !f.quoted(before)
	}
	isValue := bytes.ContainsAny(before, `="`) || bytes.Contains(before, []byte("::")) ||
		bytes.HasPrefix(before, []byte("  "))
	// Terragrunt's prefix names a unit, and is taken off as such.
	isWrapped := bytes.Contains(before, []byte(" STDOUT "))
	return !isValue && !isWrapped && !f.quoted(before) && findRecord(before) < 0
}

// begins reports whether an object's first member makes it a document, or a record that is not compact.
func (j *joiner) begins(members []byte) bool {
	quoted, isKey := bytes.CutPrefix(members, []byte(`"`))
	key, rest, _ := bytes.Cut(quoted, []byte(`"`))
	j.isRecord = bytes.HasPrefix(key, []byte("@"))
	if j.isRecord {
		return isKey && (j.opened || !bytes.HasPrefix(rest, []byte(`:"`)))
	}
	return isKey && slices.Contains(documentKeys, string(key))
}

func continuesJSON(line []byte) bool {
	return len(line) == 0 || bytes.IndexByte([]byte(`"{}[],:-0123456789tfn`), line[0]) >= 0
}

// addJSON takes a line up to the brace that closes the object.
func (f *framer) addJSON(line []byte) {
	j := &f.joiner
	end, inString := len(line), false
	for i := 0; i < end; i++ {
		switch c := line[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			j.depth++
		case c == '}' || c == ']':
			j.depth--
			if j.depth == 0 {
				end = i + 1
			}
		}
	}
	j.text = append(j.text, line[:end]...)
	// No string of JSON runs over the end of a line, so the text is cut off there.
	if j.depth == 0 || inString || len(j.text) > MaxLine {
		f.endJSON()
	}
}

// endJSON passes on what has been gathered, whole or not.
func (f *framer) endJSON() {
	j := &f.joiner
	if len(j.text) > 0 {
		f.emitJSON(j.text)
	}
	j.text, j.depth = j.text[:0], 0
}

func (f *framer) emitJSON(text []byte) {
	j := &f.joiner
	f.line = Line{prefix: &f.prefix}
	if !j.isRecord {
		f.line.Document = text
		f.visit(&f.line)
		return
	}
	j.compact.Reset()
	if json.Compact(&j.compact, text) == nil && f.line.readRecord(j.compact.Bytes()) {
		f.visit(&f.line)
	}
}
