package framing

import (
	"bytes"
	"path"
)

const clockShape = "00:00:00.000 "

// unwrapTerragrunt emits what Terraform wrote within a line of Terragrunt's, and reports whether it was one.
func (f *framer) unwrapTerragrunt(text []byte) bool {
	head := text[:min(len(text), maxPrefix)]
	if !f.wrapped && f.quoted(head) {
		return false
	}
	if f.broken != nil && bytes.HasSuffix(text, jsonRecordEnd) {
		rest, _ := f.jsonPrefix.Strip(text)
		return f.unwrapJSON(rest)
	}
	if at := bytes.Index(head, jsonRecordStart); at >= 0 {
		f.jsonPrefix = append(f.jsonPrefix[:0], text[:at]...)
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
	f.unwrapped(unit, level, message[min(1, len(message)):])
	return true
}

// unwrapKeyValue reads ` level=trace prefix=unit tf-path=terraform msg=TF_LOG: message`.
func (f *framer) unwrapKeyValue(text []byte) bool {
	fields, message, found := bytes.Cut(text, []byte(" msg="))
	if !found || textField(fields, "tf-path") == nil {
		return false
	}
	f.unwrapped(textField(fields, "prefix"), textField(fields, "level"), message)
	return true
}

func cleanUnit(unit string) string {
	if cleaned := path.Clean(unit); cleaned != "." {
		return cleaned
	}
	return ""
}

// unwrapped takes a line of a text format. Of a record, Terragrunt keeps the level and drops the header.
func (f *framer) unwrapped(unit, label, text []byte) {
	from := pipe{unit: cleanUnit(string(unit)), stderr: bytes.EqualFold(label, []byte("stderr"))}
	level := Console
	if bytes.HasPrefix(text, recordLabel) {
		level = levelOf(label)
		from.stderr = true
	}
	f.rejoin(from, level, text)
}

var recordLabel = []byte("TF_LOG: ")

// emitWrapped passes on one of Terraform's lines.
func (f *framer) emitWrapped(from pipe, level Level, text []byte) {
	f.line = Line{Terragrunt: true, Unit: from.unit, Stderr: from.stderr, prefix: &f.prefix}
	if message, isRecord := bytes.CutPrefix(text, recordLabel); isRecord && level != Console {
		f.line.Level = level
		f.line.Head = message
		f.visit(&f.line)
		return
	}
	f.emit(text)
}
