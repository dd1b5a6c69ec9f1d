package edit

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/value"
)

// This file rewrites a value that file() or templatefile() gives.

// fromFile prefers a function around the call, which leaves the file as it is and survives its next edit. Otherwise it
// edits the file. It never writes the value in place of the call, after which edits of the file would do nothing.
func (w *rewriter) fromFile(x config.ScopedExpr, call *hclsyntax.FunctionCallExpr,
	from, to value.Value) *NotEditableError {
	in := w.file(call.Range().Filename)
	if w.Inline != nil || in.IsJSON() {
		return w.notEditable(isComputed, x)
	}
	if wrapper := wrapperFor(from, to); wrapper != "" && w.Style == ByField {
		opening, closing, _ := strings.Cut(wrapper, "%s")
		return w.add(in.replacement(call.NameRange, opening+call.Name),
			in.replacement(call.CloseParenRange, ")"+closing))
	}
	read := w.DataFile(x)
	if read == nil || string(read.Content) != from.Text {
		return w.notEditable(isComputed, x)
	}
	text := to.Text
	var laidOut bytes.Buffer
	keepsLayout := w.Style == ByField && strings.Contains(strings.TrimSpace(from.Text), "\n")
	if keepsLayout && json.Indent(&laidOut, []byte(strings.TrimSpace(text)), "", indentStep) == nil {
		// A provider that compares JSON by its content lets the file stay readable.
		text = laidOut.String() + "\n"
	}
	source := config.Source{File: read.Path, Line: 1}
	return w.add(Edit{Source: source, End: len(read.Content), Text: text, ReplacesFile: true})
}

// wrapperFor returns a call around %s that turns the one text into the other, or "".
func wrapperFor(from, to value.Value) string {
	planned, plannedIsJSON := from.Content()
	prior, priorIsJSON := to.Content()
	switch {
	case plannedIsJSON && priorIsJSON && value.Equal(planned, prior) && isCanonicalJSON(to.Text):
		return "jsonencode(jsondecode(%s))"
	case strings.TrimRight(from.Text, "\r\n") == to.Text:
		return "chomp(%s)"
	case strings.TrimSpace(from.Text) == to.Text:
		return "trimspace(%s)"
	case strings.ReplaceAll(from.Text, "\r\n", "\n") == to.Text:
		return `replace(%s, "\r\n", "\n")`
	default:
		return ""
	}
}

// namesInData matches the keys of JSON, YAML and their like, and the first half of a pair of name and value.
var namesInData = regexp.MustCompile(`(?i)\b(?:name|key)["']?\s*[:=]\s*["']?([\w.-]+)|([\w.-]+)["']?\s*(?:=|:[\s"'])`)

// scanData hides all of a file that names a secret: its format is not known, and so neither is where the value ends.
func (c *SecretLines) scanData(read *config.File) {
	text := string(read.Content)
	namesSecret := slices.ContainsFunc(namesInData.FindAllStringSubmatch(text, -1), func(match []string) bool {
		return c.secrecy.IsSecretName(match[1] + match[2])
	})
	if namesSecret || c.secrecy.HoldsSecret(text) {
		c.hide(hcl.Range{Filename: read.Path, End: hcl.Pos{Line: strings.Count(text, "\n") + 1}})
	}
}
