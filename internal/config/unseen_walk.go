package config

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// This file visits all that an expression draws on. Follow cannot do that: it returns where a chain of references ends,
// and not the conditions and files on the way.

// inputWalk collects Inputs. Where a method takes a path, only that part of the value matters: for tags["team"] in
// merge(local.common, { at = timestamp() }), it is local.common["team"].
type inputWalk struct {
	*Tree
	found     Inputs
	keepsText bool
	words     []string
	visited   map[visit]bool
	// derivation is set when the calls on the way are wanted.
	derivation *Derivation
}

type visit struct {
	expr  hcl.Expression
	scope *Scope
	part  string
}

func (r Resource) newWalk() *inputWalk { return &inputWalk{Tree: r.Tree, visited: map[visit]bool{}} }

func (w *inputWalk) unverifiable(what string) {
	w.found.Unverifiable = append(w.found.Unverifiable, what)
}

func (w *inputWalk) source(file string) {
	if !slices.Contains(w.found.Sources, w.Abs(file)) {
		w.found.Sources = append(w.found.Sources, w.Abs(file))
		w.generatedBy(file)
	}
}

// member visits the argument or the nested blocks at which a path starts, and reports whether there are any.
func (w *inputWalk) member(b Block, at value.Path) bool {
	argument, isWritten := b.Expr(at.Top())
	if isWritten {
		w.words = append(w.words, at.Top())
		w.expression(argument, at[1:])
		w.maybeFiles(argument)
	}
	nested := b.Written(at.Top())
	// Which of the blocks an index stands for is not known.
	rest := at[1:]
	if len(rest) > 0 && !rest[0].Named() {
		rest = rest[1:]
	}
	for _, written := range nested {
		inner := Block{Parts: []*hcl.Block{written.AsHCLBlock()}, Scope: b.Scope}
		if len(rest) > 0 && written.Type != "dynamic" && rest[0].Kind == value.Attribute && w.member(inner, rest) {
			continue
		}
		w.words = append(w.words, written.Labels...)
		w.body(written.Body, b.Scope)
	}
	return isWritten || len(nested) > 0
}

func (w *inputWalk) body(body hcl.Body, within *Scope) {
	// The attributes are returned even if there are blocks too.
	attributes, _ := body.JustAttributes()
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		argument := ScopedExpr{Expr: attributes[name].Expr, Scope: within}
		w.words = append(w.words, name)
		w.expression(argument, nil)
		if PathUseOf("", name) != WrittenPath {
			w.maybeFiles(argument)
		}
	}
	if native, isNative := body.(*hclsyntax.Body); isNative {
		for _, nested := range native.Blocks {
			w.words = slices.Concat(w.words, []string{nested.Type}, nested.Labels)
			w.body(nested.Body, within)
		}
	}
}

func (w *inputWalk) expression(x ScopedExpr, part value.Path) {
	key := visit{x.Expr, x.Scope, part.String()}
	if w.visited[key] {
		return
	}
	if !w.Enter() {
		w.unverifiable("a configuration too large to follow")
		return
	}
	defer w.Leave()
	w.visited[key] = true
	w.source(x.Expr.Range().Filename)
	if w.narrowed(x, part) {
		return
	}
	if file := w.Files[x.Expr.Range().Filename]; file != nil && w.keepsText {
		w.words = append(w.words, wordsOf(x.Expr.Range().SliceBytes(file.Content))...)
	}
	if !x.NoFunctions {
		w.fileCalls(x)
		w.noteCalls(x)
		w.terragruntCalls(x)
	}
	for _, traversal := range x.Expr.Variables() {
		if !x.NoFunctions {
			w.reference(x, traversal, nil)
		}
	}
}

// narrowed visits only the operands that can give the part, if the expression is of a kind that lets it tell.
func (w *inputWalk) narrowed(x ScopedExpr, part value.Path) bool {
	switch expr := x.Expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		w.expression(x.Part(expr.Expression), part)
	case *hclsyntax.TemplateWrapExpr:
		w.expression(x.Part(expr.Wrapped), part)
	case *hclsyntax.ScopeTraversalExpr:
		w.reference(x, expr.Traversal, part)
	case *hclsyntax.RelativeTraversalExpr:
		w.addWords(expr.Traversal)
		w.expression(x.Part(expr.Source), slices.Concat(stepsOf(expr.Traversal), part))
	case *hclsyntax.IndexExpr:
		key, isKnown := w.Text(x.Part(expr.Key))
		if isKnown {
			w.expression(x.Part(expr.Key), nil)
			w.expression(x.Part(expr.Collection), slices.Concat(value.Attr(key), part))
		}
		return isKnown
	case *hclsyntax.ConditionalExpr:
		return w.chosenBranch(x, part)
	case *hclsyntax.ObjectConsExpr:
		return len(part) > 0 && part[0].Named() && w.objectItem(x, expr, part)
	case *hclsyntax.FunctionCallExpr:
		if read := w.ReadBy(x); read != nil {
			w.expression(x.Part(expr.Args[0]), nil)
			w.terragruntFile(read, part)
			return true
		}
		if functionName(expr) != "merge" || expr.ExpandFinal || len(part) == 0 {
			return false
		}
		for _, argument := range expr.Args {
			w.expression(x.Part(argument), part)
		}
	default:
		return false
	}
	return true
}

// objectItem fails if a key is not known.
func (w *inputWalk) objectItem(x ScopedExpr, object *hclsyntax.ObjectConsExpr, part value.Path) bool {
	var matching []hclsyntax.ObjectConsItem
	for _, item := range object.Items {
		key, isKnown := w.Text(x.Part(item.KeyExpr))
		if !isKnown {
			return false
		}
		if key == part[0].Name {
			matching = append(matching, item)
		}
	}
	for _, item := range matching {
		w.expression(x.Part(item.KeyExpr), nil)
		w.expression(x.Part(item.ValueExpr), part[1:])
	}
	return true
}

// stepsOf gives an index as a name too. That matches an object's key, and makes any list count as a whole.
func stepsOf(traversal hcl.Traversal) value.Path {
	var steps value.Path
	for _, step := range traversal {
		key, _ := keyOf(step)
		steps = append(steps, value.Step{Name: key})
	}
	return steps
}

func (w *inputWalk) addWords(traversal hcl.Traversal) {
	for _, step := range stepsOf(traversal) {
		w.words = append(w.words, step.Name)
	}
}

func (w *inputWalk) reference(x ScopedExpr, traversal hcl.Traversal, part value.Path) {
	if w.terragruntReference(x, traversal, part) {
		return
	}
	root, steps := traversal.RootName(), stepsOf(traversal[1:])
	var name string
	if len(steps) > 0 {
		name, part = steps[0].Name, slices.Concat(steps[1:], part)
		w.addWords(traversal[2:])
	}
	module := x.Scope.Instance
	switch local := module.locals[name]; {
	case root == "each" || root == "count":
		w.instanceValue(x.Scope, root, name, part)
	case root == "var":
		w.inputVariable(x, name, part)
	case root == "local" && local != nil:
		w.expression(ScopedExpr{Expr: local, Scope: module.Top}, part)
	case root == "module":
		w.moduleOutputs(module, name, part)
	case root == "data" && len(part) > 0:
		w.words = append(w.words, name)
		w.dataSource(name, module.Block("data."+name+"."+part[0].Name))
	case root == "ephemeral":
		w.unverifiable("an ephemeral resource")
	default:
		w.words = append(w.words, root, ".", name)
		if module.Block(root + "." + name).Exists() {
			w.found.Resources = append(w.found.Resources, address.Config(modulePrefix(module)+root+"."+name))
		}
	}
}

// modulePrefix returns "module.app.module.db." for the key "app.db".
func modulePrefix(module *Instance) string {
	if module.key == "" {
		return ""
	}
	return "module." + strings.ReplaceAll(module.key, ".", ".module.") + "."
}

// instanceValue visits each.value. A key is part of the instance's address, and so the same in any revision.
func (w *inputWalk) instanceValue(within *Scope, root, name string, part value.Path) {
	w.words = append(w.words, root, name)
	for ; within != nil && root == "each" && name != "key"; within = within.outer {
		if within.name != root {
			continue
		}
		each := within.bound
		key, isKnown := w.Text(w.Member(each, "key"))
		over := each.Part(each.Expr)
		switch {
		case w.Follow(w.Member(each, "value")).Stop == AtKey:
		case isKnown && name == "value":
			w.expression(over, slices.Concat(value.Attr(key), part))
		default:
			w.expression(over, nil)
		}
		return
	}
}

func (w *inputWalk) inputVariable(x ScopedExpr, name string, part value.Path) {
	given := w.variable(x, name)
	if w.Unit != nil && x.Scope.Instance == w.Root {
		w.unitInput(name, part)
		if given.Stop == atComputation && given.Scope.Terragrunt != nil {
			// Computed inputs may leave the variable to its default.
			w.body(w.Root.Block("var." + name).Parts[0].Body, w.Root.Top)
			return
		}
	}
	if given.Stop != NotStopped {
		w.words = append(w.words, name)
		w.unverifiable("var." + name)
		return
	}
	w.expression(given, part)
	// A type can hold defaults, in optional().
	for _, constraint := range given.types {
		constraint.NoFunctions = true
		w.expression(constraint, nil)
	}
	// The default may stand in for a null, which has inputs of its own.
	if call := x.Scope.Call; call.Exists() {
		if written, isWritten := call.Expr(name); isWritten {
			w.expression(written, part)
		}
	}
}

func (w *inputWalk) moduleOutputs(parent *Instance, name string, part value.Path) {
	called := w.Child(parent, name, cty.NilVal)
	if called == nil || called.broken {
		w.unverifiable("module." + name)
		return
	}
	w.repetition(called.Call)
	isRepeated := called.Call.Argument("count") != nil || called.Call.Argument("for_each") != nil
	if isRepeated && len(part) > 0 {
		part = part[1:]
	}
	for _, declared := range slices.Sorted(maps.Keys(called.Blocks)) {
		output, isOutput := strings.CutPrefix(declared, "output.")
		written, hasValue := called.Block(declared).Expr("value")
		switch {
		case !isOutput || !hasValue:
		case len(part) == 0 || !part[0].Named():
			w.words = append(w.words, output)
			w.expression(written, nil)
		case part[0].Name == output:
			w.expression(written, part[1:])
		}
	}
}

func (w *inputWalk) dataSource(typeName string, b Block) {
	if w.derivation != nil {
		w.derivation.FromResources = true
		return
	}
	if !b.Exists() || PathUseOf(typeName, "") == ProgramInput {
		w.unverifiable("the result of data source " + strconv.Quote(typeName))
	}
	for _, part := range b.Parts {
		w.source(part.DefRange.Filename)
		w.body(part.Body, b.Scope)
		attributes, _ := part.Body.JustAttributes()
		for name, attribute := range attributes {
			if PathUseOf(typeName, name) == ReadPath {
				w.readsPath(ScopedExpr{Expr: attribute.Expr, Scope: b.Scope}, "")
			}
		}
	}
}

// wordsOf leaves out commas too, since a line end can stand for one.
func wordsOf(text []byte) []string {
	layout := []hclsyntax.TokenType{hclsyntax.TokenComment, hclsyntax.TokenNewline, hclsyntax.TokenComma}
	var words []string
	tokens, _ := hclsyntax.LexExpression(text, "", hcl.InitialPos)
	for _, token := range tokens {
		if !slices.Contains(layout, token.Type) {
			words = append(words, string(token.Bytes))
		}
	}
	return words
}
