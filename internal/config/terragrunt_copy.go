package config

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file makes Terragrunt's files safe to evaluate in a temporary copy.

// ErrHookInJSON is returned for a file whose hooks cannot be taken out.
var ErrHookInJSON = errors.New("it has hooks, which tftrace cannot leave out of a JSON file")

// WithoutEffects returns a Terragrunt file without what acts outside the working directory: hooks, an engine and
// download_dir. move is given the text of each string in a call of run_cmd(), and returns what to run instead.
// Every line keeps its number. A file that does not parse stays as it is, since Terragrunt stops at it.
func WithoutEffects(path string, content []byte, move func(text string) string) ([]byte, error) {
	body, broken := parse(path, content)
	native, isNative := body.(*hclsyntax.Body)
	switch {
	case errors.Is(broken, errTooDeep):
		return nil, broken
	case broken != nil:
		return content, nil
	case !isNative && bytes.Contains(content, []byte(`_hook"`)):
		return nil, ErrHookInJSON
	case !isNative:
		return content, nil
	}
	type replacement struct {
		hcl.Range
		text string
	}
	var replacements []replacement
	blank := func(r hcl.Range) {
		replacements = append(replacements, replacement{r, strings.Repeat("\n", r.End.Line-r.Start.Line)})
	}
	if setting := native.Attributes["download_dir"]; setting != nil {
		blank(setting.SrcRange)
	}
	for _, block := range native.Blocks {
		if block.Type == "engine" {
			blank(block.Range())
		}
		for _, inner := range block.Body.Blocks {
			if block.Type == "terraform" && slices.Contains(hookTypes, inner.Type) {
				blank(inner.Range())
			}
		}
	}
	for _, text := range commandTexts(native) {
		written := string(text.SliceBytes(content))
		// In "${get_repo_root()}/tmp/x", the text up to the first space is the end of a path.
		start := 0
		if content[text.Start.Byte-1] == '}' {
			start = strings.Index(written+" ", " ")
		}
		replacements = append(replacements, replacement{text, written[:start] + move(written[start:])})
	}
	slices.SortFunc(replacements, func(a, b replacement) int { return cmp.Compare(a.Start.Byte, b.Start.Byte) })
	var edited []byte
	done := 0
	for _, each := range replacements {
		if each.Start.Byte >= done {
			edited = append(append(edited, content[done:each.Start.Byte]...), each.text...)
			done = each.End.Byte
		}
	}
	return append(edited, content[done:]...), nil
}

// commandTexts returns the ranges of the plain text in the strings that run_cmd() is given.
func commandTexts(body *hclsyntax.Body) []hcl.Range {
	var texts []hcl.Range
	for _, call := range Calls(body) {
		for _, argument := range call.Args {
			template, isTemplate := argument.(*hclsyntax.TemplateExpr)
			if call.Name != "run_cmd" || !isTemplate {
				continue
			}
			for _, part := range template.Parts {
				if !IsInterpolation(part) {
					texts = append(texts, part.Range())
				}
			}
		}
	}
	return texts
}
