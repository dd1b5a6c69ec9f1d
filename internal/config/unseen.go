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
	if !r.Block.Exists() || resource.Detail == nil {
		return "", false
	}
	w := wording{Tree: r.Tree, followed: map[collectionKey]bool{}}
	w.unknownIn(r.Block, resource.Detail.Config.Or(resource.Detail.Planned))
	if resource.Action == evidence.Create || resource.Action == evidence.Replace {
		w.blocks(r.Block, "provisioner")
		w.blocks(r.Block, "connection")
	}
	return strings.Join(w.words, " "), r.Tree.stepsLeft > 0
}

// UsesLocation reports whether an argument or a nested block draws on the folder's absolute path.
func (r Resource) UsesLocation(name string) bool {
	w := wording{Tree: r.Tree, followed: map[collectionKey]bool{}}
	w.member(r.Block, name)
	text := strings.Join(w.words, " ")
	return strings.Contains(text, "abspath (") || strings.Contains(text, "path . cwd")
}

// wording collects the words of some expressions, and of all that they draw on.
type wording struct {
	*Tree
	words    []string
	followed map[collectionKey]bool
}

func (w *wording) unknownIn(b Block, config value.Value) {
	for i, name := range config.Keys {
		if config.Items[i].Contains(value.Unknown) {
			w.member(b, name)
		}
	}
}

func (w *wording) member(b Block, name string) {
	if argument, isWritten := b.Expr(name); isWritten {
		w.trail(argument)
	}
	w.blocks(b, name)
}

// blocks takes the nested blocks of one type, and each instance of a dynamic one where those can be told.
func (w *wording) blocks(outer Block, name string) {
	instances, areKnown := w.Nested(outer, name)
	if !areKnown {
		for _, written := range outer.Written(name) {
			instances = append(instances, Block{Parts: []*hcl.Block{written.AsHCLBlock()}, Scope: outer.Scope})
		}
	}
	for _, instance := range instances {
		w.body(instance.Parts[0].Body.(*hclsyntax.Body), instance.Scope)
	}
}

func (w *wording) body(body *hclsyntax.Body, within *Scope) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		w.words = append(w.words, name)
		w.trail(ScopedExpr{Expr: body.Attributes[name].Expr, Scope: within})
	}
	for _, nested := range body.Blocks {
		w.words = append(w.words, nested.Type)
		w.body(nested.Body, within)
	}
}

func (w *wording) trail(x ScopedExpr) {
	x = w.Follow(x)
	key := collectionKey{x.Expr, x.Scope}
	if w.followed[key] || x.Stop == AtNothing || x.Stop == AtKey || !w.Enter() {
		return
	}
	defer w.Leave()
	w.followed[key] = true
	if read := w.Files[x.Expr.Range().Filename]; read != nil {
		w.words = append(w.words, wordsOf(x.Expr.Range().SliceBytes(read.Content))...)
	}
	for _, traversal := range x.Expr.Variables() {
		w.trail(x.Part(&hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: traversal.SourceRange()}))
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
