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
	for at := 2; at < len(head); at++ {
		if head[at] == ':' && hasShape(text[at-2:], clockShape) && f.unwrapPretty(text[at-2+len(clockShape):]) {
			return true
		}
	}
	return false
}

// unwrapPretty reads `TRACE  [unit] terraform: TF_LOG: message`.
func (f *framer) unwrapPretty(text []byte) bool {
	level, rest := cutWord(text)
	forwarded := string(level) == "STDOUT" || string(level) == "STDERR"
	if !forwarded && string(level) != levelNames[levelOf(level)] || len(level) == 0 {
		return false
	}
	var unit []byte
	if rest = bytes.TrimLeft(rest, " "); bytes.HasPrefix(rest, []byte("[")) {
		unit, rest, _ = bytes.Cut(rest[1:], []byte("] "))
	}
	tool, message := cutWord(rest)
	if !bytes.HasSuffix(tool, []byte(":")) || !forwarded && !bytes.Contains(tool, []byte("terraform")) && !bytes.Contains(tool, []byte("tofu")) {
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
	if !fields[0].Exists() || !fields[3].Exists() {
		return false
	}
	for line := range strings.Lines(fields[0].Str) {
		f.emitWrapped(fields[2].Str, levelOf([]byte(fields[1].Str)), stripColour(trimLineEnd([]byte(line))))
	}
	return true
}

func (f *framer) emitWrapped(unit string, level Level, text []byte) {
	if unit = path.Clean(unit); unit == "." {
		unit = ""
	}
	f.line = Line{Terragrunt: true, Unit: unit, prefix: &f.prefix}
	if message, isRecord := bytes.CutPrefix(text, []byte("TF_LOG: ")); isRecord && level != Console {
		f.line.Level, f.line.Head = level, message
		f.visit(&f.line)
		return
	}
	f.emit(text)
}
