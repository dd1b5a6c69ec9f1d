package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file reads what a plan does not show of a resource. "${a.id}-old" and "${a.id}-new" are both just unknown there,
// and a digest does not say what it was made of.

// Unseen returns the text behind each argument that is unknown until apply, and that of the provisioners which applying runs.
// It follows variables and locals, and drops comments and layout. The text may hold secrets, so it is only to be compared.
// It fails where the block is not at hand.
func (r Resource) Unseen(resource *evidence.Resource) (string, bool) {
	if !r.block.exists() || resource.Detail == nil {
		return "", false
	}
	w := wording{Tree: r.tree, followed: map[collectionKey]bool{}}
	w.unknownIn(r.block, resource.Detail.Config.Or(resource.Detail.Planned))
	if resource.Action == evidence.Create || resource.Action == evidence.Replace {
		w.blocks(r.block, "provisioner")
		w.blocks(r.block, "connection")
	}
	return strings.Join(w.words, " "), r.tree.stepsLeft > 0
}

// UsesLocation reports whether an argument or a nested block draws on the folder's absolute path.
func (r Resource) UsesLocation(name string) bool {
	w := wording{Tree: r.tree, followed: map[collectionKey]bool{}}
	w.member(r.block, name)
	text := strings.Join(w.words, " ")
	return strings.Contains(text, "abspath (") || strings.Contains(text, "path . cwd")
}

// wording collects the words of some expressions, and of all that they draw on.
type wording struct {
	*Tree
	words    []string
	followed map[collectionKey]bool
}

func (w *wording) unknownIn(b block, config value.Value) {
	for i, name := range config.Keys {
		if config.Items[i].Contains(value.Unknown) {
			w.member(b, name)
		}
	}
}

func (w *wording) member(b block, name string) {
	if argument, isWritten := b.term(name); isWritten {
		w.trail(argument)
	}
	w.blocks(b, name)
}

// blocks takes the nested blocks of one type, and each instance of a dynamic one where those can be told.
func (w *wording) blocks(outer block, name string) {
	instances, areKnown := w.nested(outer, name)
	if !areKnown {
		for _, written := range outer.written(name) {
			instances = append(instances, block{parts: []*hcl.Block{written.AsHCLBlock()}, scope: outer.scope})
		}
	}
	for _, instance := range instances {
		w.body(instance.parts[0].Body.(*hclsyntax.Body), instance.scope)
	}
}

func (w *wording) body(body *hclsyntax.Body, within *scope) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		w.words = append(w.words, name)
		w.trail(term{expr: body.Attributes[name].Expr, scope: within})
	}
	for _, nested := range body.Blocks {
		w.words = append(w.words, nested.Type)
		w.body(nested.Body, within)
	}
}

func (w *wording) trail(x term) {
	x = w.follow(x)
	key := collectionKey{x.expr, x.scope}
	if w.followed[key] || x.end == atNothing || x.end == atKey || !w.enter() {
		return
	}
	defer w.leave()
	w.followed[key] = true
	if read := w.files[x.expr.Range().Filename]; read != nil {
		w.words = append(w.words, wordsOf(x.expr.Range().SliceBytes(read.content))...)
	}
	for _, traversal := range x.expr.Variables() {
		w.trail(x.part(&hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: traversal.SourceRange()}))
	}
}

// wordsOf leaves out commas too, since a line end can stand for one.
func wordsOf(text []byte) []string {
	var words []string
	tokens, _ := hclsyntax.LexExpression(text, "", hcl.InitialPos)
	for _, token := range tokens {
		if !slices.Contains([]hclsyntax.TokenType{hclsyntax.TokenComment, hclsyntax.TokenNewline, hclsyntax.TokenComma}, token.Type) {
			words = append(words, string(token.Bytes))
		}
	}
	return words
}
