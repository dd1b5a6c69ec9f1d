package framing

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// This file reads Terragrunt's `--log-format json`, in which a record holds whatever one read of a pipe returned.

var (
	jsonRecordStart = []byte(`{"time":"`)
	jsonRecordEnd   = []byte(`"}`)
	colourReset     = []byte("\x1b[0m")
)

// atomicWrite is the longest write that a pipe never breaks up.
const atomicWrite = 4096

// unwrapJSON reads a physical line that holds records, and reports whether they were Terragrunt's.
//
// Where Terragrunt's two outputs share a slow pipe, records of one land inside a long record of the other.
// An unescaped quote cannot stand in a string, so the start of an inner record is sure.
func (f *framer) unwrapJSON(text []byte) bool {
	last := bytes.LastIndex(text, jsonRecordStart)
	if last < 0 {
		f.finishBroken(text)
		return true
	}
	before, record := text[:last], text[last:]
	if first := bytes.Index(before, jsonRecordStart); first >= 0 {
		f.dropBroken()
		f.broken = bytes.Clone(before[first:])
	} else if f.broken != nil {
		f.broken = append(f.broken, before...)
	}
	// Two long records may have swapped their ends, and nothing shows where.
	if f.broken != nil && (len(record) > atomicWrite || len(f.broken) > maxHeld) {
		f.dropBroken()
		return true
	}
	return f.readJSONRecord(record)
}

// finishBroken takes the end of the record that others were written into.
func (f *framer) finishBroken(end []byte) {
	record := append(f.broken, end...)
	if bytes.Count(record, jsonRecordStart) != 1 || !gjson.ValidBytes(record) {
		f.dropBroken()
		return
	}
	f.broken = nil
	f.readJSONRecord(record)
}

// dropBroken gives up on a broken record. The lines that wait for their ends go too, since those may have been in it.
func (f *framer) dropBroken() {
	if f.broken == nil {
		return
	}
	f.broken = nil
	for _, state := range f.pipeOrder {
		state.holding = false
	}
	f.line = Line{Terragrunt: true, Lost: true, prefix: &f.prefix}
	f.visit(&f.line)
}

func (f *framer) readJSONRecord(record []byte) bool {
	fields := gjson.GetManyBytes(record, "msg", "level", "working-dir", "tf-path")
	message, level, unit, tool := fields[0], fields[1], fields[2], fields[3]
	if !message.Exists() || !tool.Exists() {
		return false
	}
	state := f.stateOf(pipe{unit: cleanUnit(unit.Str), stderr: level.Str != "stdout" && level.Str != "info"})
	// Terragrunt adds a reset to every message that has a colour.
	text := bytes.TrimSuffix([]byte(message.Str), colourReset)
	state.keepsLineEnds = state.keepsLineEnds || bytes.IndexByte(text, '\n') >= 0
	if state.holding {
		text = append(state.held, text...)
		state.holding = false
	}
	state.level = levelOf([]byte(level.Str))
	for line := range bytes.Lines(text) {
		isCut := state.keepsLineEnds && !bytes.HasSuffix(line, []byte("\n"))
		if isCut && len(line) <= maxHeld {
			state.held = bytes.Clone(line)
			state.holding = true
			break
		}
		f.emitWrapped(state.pipe, state.level, stripColour(trimLineEnd(line)))
	}
	return true
}
