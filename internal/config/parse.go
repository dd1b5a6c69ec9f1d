package config

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
)

// This file is the only way into HCL's parsers. They and HCL's evaluator recurse without a limit, and a Go program
// cannot recover from a stack overflow, so the depth of a text is measured before it is parsed.

const (
	// maxNesting bounds the height of a syntax tree. Each bracket, block, operator and template directive is a level.
	maxNesting = 5000
	// maxBraces is for a damaged file, in which the parser skips closing braces, so that blocks nest that seem not to.
	maxBraces = 200_000
)

var errTooDeep = fmt.Errorf("it nests more than %d levels deep", maxNesting)

// parse reads a file in the syntax that its name says. With an error, the body holds what is well formed, if anything.
func parse(path string, content []byte) (hcl.Body, error) {
	var file *hcl.File
	var problems hcl.Diagnostics
	switch isJSON := strings.HasSuffix(path, ".json"); {
	case isJSON && !stdjson.Valid(content): // Valid refuses deep nesting too.
		return hcl.EmptyBody(), errors.New("it is no valid JSON")
	case isJSON && hasShallowStrings(content):
		file, problems = json.Parse(content, path)
	case !isJSON && isShallow(content, hclsyntax.LexConfig):
		file, problems = hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	default:
		return hcl.EmptyBody(), errTooDeep
	}
	return file.Body, firstProblem(problems)
}

// parseExpression reads the value of a -var or of TF_VAR_.
func parseExpression(source string) (hcl.Expression, bool) {
	if !isShallow([]byte(source), hclsyntax.LexExpression) {
		return nil, false
	}
	expr, problems := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	return expr, !problems.HasErrors()
}

// parseTemplate reads a string of a JSON file, which parse has measured.
func parseTemplate(source string, at hcl.Range) (hcl.Expression, bool) {
	expr, problems := hclsyntax.ParseTemplate([]byte(source), at.Filename, at.Start)
	return expr, !problems.HasErrors()
}

// firstProblem leaves out HCL's detail, which quotes the file and so may hold a secret.
func firstProblem(problems hcl.Diagnostics) error {
	switch {
	case !problems.HasErrors():
		return nil
	case problems[0].Subject == nil:
		return errors.New(problems[0].Summary)
	default:
		return fmt.Errorf("line %d: %s", problems[0].Subject.Start.Line, problems[0].Summary)
	}
}

// hasShallowStrings measures the strings of a JSON file. HCL parses each as a template when asked for its variables,
// and a variable's "type" as an expression.
func hasShallowStrings(content []byte) bool {
	decoder := stdjson.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	for previous := ""; ; {
		token, err := decoder.Token()
		if err != nil {
			return true
		}
		source, _ := token.(string)
		isDeepType := previous == "type" && !isShallow([]byte(source), hclsyntax.LexExpression)
		if isDeepType || !isShallow([]byte(source), hclsyntax.LexTemplate) {
			return false
		}
		previous = source
	}
}

type lexer func(source []byte, filename string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// isShallow reports whether native syntax is safe to parse and to evaluate.
func isShallow(source []byte, lex lexer) bool {
	// Most files have too few brackets and operators to be worth lexing twice.
	marks := bytes.Count(source, []byte("=="))
	for _, char := range source {
		if strings.IndexByte("([{!?+-*/%<>&|", char) >= 0 {
			marks++
		}
	}
	if marks < maxNesting/2 {
		return true
	}
	tokens, _ := lex(source, "", hcl.InitialPos)
	braces := 0
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenOBrace {
			braces++
		}
	}
	return braces <= maxBraces && height(tokens) <= maxNesting
}

// bracket is an open bracket, or the top level, while its tokens are measured.
type bracket struct {
	closer hclsyntax.TokenType
	// operators and tallestInner describe the current item, and tallestItem those before it.
	operators, tallestInner, tallestItem int
}

func (b bracket) height() int { return max(b.tallestItem, b.operators+b.tallestInner) }

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// height returns at least the height of the tokens' syntax tree. Items side by side do not add up:
// [-1, -2, -3] has height 2, and [1 - 2 - 3] has 3.
func height(tokens hclsyntax.Tokens) int {
	open := []bracket{{}}
	closeLast := func() {
		last := len(open) - 1
		open[last-1].tallestInner = max(open[last-1].tallestInner, 1+open[last].height())
		open = open[:last]
	}
	previous := hclsyntax.TokenEqual
	for _, token := range tokens {
		current := &open[len(open)-1]
		switch {
		case token.Type == current.closer && len(open) > 1:
			closeLast()
		case token.Type == hclsyntax.TokenComma || token.Type == hclsyntax.TokenEqual:
			*current = bracket{closer: current.closer, tallestItem: current.height()}
		case addsLevel(token.Type, previous):
			current.operators++
		}
		if closer, opens := closers[token.Type]; opens {
			open = append(open, bracket{closer: closer})
		}
		if len(open) > maxNesting {
			return len(open)
		}
		previous = token.Type
	}
	for len(open) > 1 {
		closeLast()
	}
	return open[0].height()
}

// addsLevel knows the tokens that put an expression within another without enclosing it: a ? b : c, a[b], %{if}.
func addsLevel(token, previous hclsyntax.TokenType) bool {
	switch token {
	case hclsyntax.TokenOBrack:
		return previous != hclsyntax.TokenEqual && previous != hclsyntax.TokenColon && previous != hclsyntax.TokenComma
	case hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq, hclsyntax.TokenTemplateControl:
		return true
	default:
		return false
	}
}
