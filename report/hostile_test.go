package report

import (
	"encoding/json"
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tableast "github.com/yuin/goldmark/extension/ast"
	source "github.com/yuin/goldmark/text"
	"pgregory.net/rapid"
)

// A fixed seed makes every run test the same texts. -rapid.seed draws others.
func init() { _ = flag.Set("rapid.seed", "1") }

var hostileText = rapid.Custom(func(t *rapid.T) string {
	fragments := rapid.SampledFrom([]string{
		"`", "``", "```", "~~~", "|", `\|`, `\`, "\n", "\n\n", "\r", "\t", " ", "    ", "\x1b[31m", "\x1b]0;title\a",
		"\u009b", "\x7f", "\x00", "\xff",
		"\u202e", "\u2066", "\u2028", "\u200b", "<img src=x>", "<!--", "</code>", "&#64;", "@octocat", "#1", "GH-1", ":tada:", "$x$",
		"[a](b)", "![a](b)", "[a]: b", "https://example.com", "www.example.com", "www", ".", ":", "//", "*a*", "**", "_a_", "~~a~~",
		"# ", "> ", "- ", "+ ", "1. ", "1)", "---", "===", "[ ] ", "a", "日本語", `"`,
	})
	end := rapid.SampledFrom([]string{"z", "z`", "z|", "z\\", "z\n"})
	return strings.Join(rapid.SliceOfN(fragments, 1, 6).Draw(t, "fragments"), "") + end.Draw(t, "end")
})

func TestNoFormatLetsAnInvisibleCharacterThrough(t *testing.T) {
	ownColour := regexp.MustCompile("\x1b\\[(0|1|2|7|36|1;3[1-5])m")
	rapid.Check(t, func(t *rapid.T) {
		report, states := everywhere(hostileText.Draw(t, "text"))
		for _, layout := range []Layout{asTable, asMarkdown, asComment, asJSON, {Colour: true}} {
			output := written(t, layout, report)
			if layout != asComment {
				output += shown(t, layout, states)
			}
			if layout.Colour {
				output = ownColour.ReplaceAllString(output, "")
			}
			invisible := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
			if !utf8.ValidString(output) || strings.ContainsFunc(output, invisible) {
				t.Fatalf("%v: %q", layout, output)
			}
		}
	})
}

func TestJSONKeepsHostileTextExactly(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\U000e0041<b>|\n"
	report, _ := everywhere(hostile)
	var got struct{ Errors []string }
	if err := json.Unmarshal([]byte(written(t, asJSON, report)), &got); err != nil || !slices.Equal(got.Errors, []string{hostile}) {
		t.Errorf("errors = %q, %v", got.Errors, err)
	}
}

// What GitHub brings to life in rendered text, outside code.
var liveOnGitHub = regexp.MustCompile(`[@#$&]|\bGH-\d|:tada:|://|www\.`)

// skeleton returns the blocks and emphasis of a Markdown text, and fails at anything else but text and code.
func skeleton(t tester, markdown string) []string {
	t.Helper()
	var kinds []string
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(source.NewReader([]byte(markdown)))
	var prose strings.Builder
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if text, isText := node.(*ast.Text); isText && entering {
			prose.Write(text.Value([]byte(markdown)))
		} else if !isText {
			prose.WriteByte(' ')
		}
		switch node.Kind() {
		case ast.KindCodeSpan:
			return ast.WalkSkipChildren, nil
		case ast.KindText:
		case ast.KindDocument, ast.KindHeading, ast.KindParagraph, ast.KindTextBlock, ast.KindList, ast.KindListItem,
			ast.KindEmphasis,
			ast.KindFencedCodeBlock, tableast.KindTable, tableast.KindTableHeader, tableast.KindTableRow, tableast.KindTableCell:
			kinds = append(kinds, node.Kind().String())
		default:
			t.Fatalf("a %s came alive in:\n%s", node.Kind(), markdown)
		}
		return ast.WalkContinue, nil
	})
	if live := liveOnGitHub.FindString(prose.String()); live != "" {
		t.Fatalf("%q stands outside code in:\n%s", live, markdown)
	}
	return kinds
}

// ownHTML removes the lines of HTML that every comment has.
var ownHTML = strings.NewReplacer(
	"<!-- tftrace-comment -->\n", "", "\n<details><summary>Findings and evidence</summary>\n", "", "\n</details>\n", "")

func TestNothingComesAliveInMarkdown(t *testing.T) {
	all := func(t tester, text string) string {
		report, states := everywhere(text)
		return written(t, asMarkdown, report) + "\n" + shown(t, asMarkdown,
			states) + "\n" + ownHTML.Replace(written(t, asComment, report))
	}
	want := skeleton(t, all(t, "harmless"))
	rapid.Check(t, func(t *rapid.T) {
		markdown := all(t, hostileText.Draw(t, "text"))
		if !slices.Equal(want, skeleton(t, markdown)) {
			t.Fatalf("the text changed the structure of:\n%s", markdown)
		}
	})
}

func TestAPipeStaysInItsCell(t *testing.T) {
	var html strings.Builder
	markdown := written(t, asMarkdown, documentOf(noise("lab_thing.a", causing("script", "a | `b`", `c \| <d>`))))
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &html); err != nil {
		t.Fatal(err)
	}
	expect(t, html.String(), "<td><code>&quot;a | `b`&quot;</code></td>", `<td><code>&quot;c \\| &lt;d&gt;&quot;</code></td>`)
}
