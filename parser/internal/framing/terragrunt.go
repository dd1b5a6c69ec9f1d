package framing

import (
	"bytes"
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

const clockShape = "00:00:00.000 "

// unwrapTerragrunt emits what Terraform wrote within a line of Terragrunt's, and reports whether it was one.
func (f *framer) unwrapTerragrunt(text []byte) bool {
	head := text[:min(len(text), maxPrefix)]
	if !f.wrapped && f.quoted(head) {
		return false
	}
	if at := bytes.Index(head, []byte(`{"time":"`)); at >= 0 {
		return f.unwrapJSON(text[at:])
	}
	if at := bytes.Index(head, []byte(" level=")); at >= 0 && bytes.Contains(head[:at], []byte("time=")) {
		return f.unwrapKeyValue(text[at:])
	}
	for start := 0; start+len("00") < len(head); start++ {
		isClock := head[start+len("00")] == ':' && hasShape(text[start:], clockShape)
		if isClock && f.unwrapPretty(text[start+len(clockShape):]) {
			return true
		}
	}
	return false
}

// unwrapPretty reads `TRACE  [unit] terraform: TF_LOG: message`.
func (f *framer) unwrapPretty(text []byte) bool {
	level, rest := cutWord(text)
	isOutput := string(level) == "STDOUT" || string(level) == "STDERR"
	isLevel := len(level) > 0 && string(level) == levelNames[levelOf(level)]
	if !isOutput && !isLevel {
		return false
	}
	var unit []byte
	rest = bytes.TrimLeft(rest, " ")
	if bytes.HasPrefix(rest, []byte("[")) {
		unit, rest, _ = bytes.Cut(rest[1:], []byte("] "))
	}
	tool, message := cutWord(rest)
	// At a log level Terragrunt also writes lines of its own, so only the tool's name tells them apart.
	fromTool := isOutput || bytes.Contains(tool, []byte("terraform")) || bytes.Contains(tool, []byte("tofu"))
	if !fromTool || !bytes.HasSuffix(tool, []byte(":")) {
		return false
	}
	f.emitWrapped(string(unit), levelOf(level), message[min(1, len(message)):])
	return true
}

// unwrapKeyValue reads ` level=trace prefix=unit tf-path=terraform msg=TF_LOG: message`.
func (f *framer) unwrapKeyValue(text []byte) bool {
	fields, message, found := bytes.Cut(text, []byte(" msg="))
	if !found || textField(fields, "tf-path") == nil {
		return false
	}
	f.emitWrapped(string(textField(fields, "prefix")), levelOf(textField(fields, "level")), message)
	return true
}

// unwrapJSON reads a record whose msg holds any number of Terraform's lines.
func (f *framer) unwrapJSON(text []byte) bool {
	fields := gjson.GetManyBytes(text, "msg", "level", "working-dir", "tf-path")
	message, level, unit, tool := fields[0], fields[1], fields[2], fields[3]
	if !message.Exists() || !tool.Exists() {
		return false
	}
	for line := range strings.Lines(message.Str) {
		f.emitWrapped(unit.Str, levelOf([]byte(level.Str)), stripColour(trimLineEnd([]byte(line))))
	}
	return true
}

// emitWrapped passes on one of Terraform's lines. Of a record, Terragrunt keeps the level and drops the header.
func (f *framer) emitWrapped(unit string, level Level, text []byte) {
	unit = path.Clean(unit)
	if unit == "." {
		unit = ""
	}
	f.line = Line{Terragrunt: true, Unit: unit, prefix: &f.prefix}
	if message, isRecord := bytes.CutPrefix(text, []byte("TF_LOG: ")); isRecord && level != Console {
		f.line.Level = level
		f.line.Head = message
		f.visit(&f.line)
		return
	}
	f.emit(text)
}
