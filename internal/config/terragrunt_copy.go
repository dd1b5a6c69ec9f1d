package config

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file makes Terragrunt's files safe to evaluate in a temporary copy.

var (
	mayHaveEffects = regexp.MustCompile(`_hook|engine|download_dir|run_cmd`)
	effectInJSON   = regexp.MustCompile(`"((before|after|error)_hook|download_dir)"\s*:|"engine"\s*:\s*[{\[]`)
)

// WithoutEffects returns a Terragrunt file without what acts outside the working directory: hooks, an engine and
// download_dir. move is given the text of each string in a call of run_cmd(), and returns what to run instead.
// Every line keeps its number. A file that does not parse stays as it is, since Terragrunt stops at it.
func WithoutEffects(path string, content []byte, move func(text string) string) ([]byte, error) {
	if !mayHaveEffects.Match(content) {
		return content, nil
	}
	body, broken := parse(path, content)
	native, isNative := body.(*hclsyntax.Body)
	switch {
	case errors.Is(broken, errTooDeep):
		return nil, broken
	case broken != nil:
		return content, nil
	case !isNative && effectInJSON.Match(content):
		return nil, errors.New("it has a hook, an engine or download_dir, which tftrace cannot leave out of JSON")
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

// Unconfined returns the line of an include whose file cannot be told, and so may have hooks, or of a generate block
// that may write outside both the working directory and top. It returns the zero Source if there is none.
func (u *Unit) Unconfined(top string) Source {
	for _, include := range u.Own.Terragrunt.Includes {
		if include.Terragrunt.Path == "" {
			return SourceAt(u.Own.Block(strings.TrimSuffix("include."+include.Name, ".")).Header())
		}
	}
	for _, file := range u.Own.Merged() {
		for _, name := range slices.Sorted(maps.Keys(file.Blocks)) {
			written, isWritten := file.Block(name).Expr("path")
			if !isWritten || !strings.HasPrefix(name, "generate.") {
				continue
			}
			start, _ := (Resource{Tree: u.tree}).newWalk().pathPrefix(written)
			within, _ := filepath.Rel(top, start)
			if start == "" || (filepath.IsAbs(start) && !filepath.IsLocal(within)) {
				return SourceAt(written.Expr.Range())
			}
		}
	}
	return Source{}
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
