package config

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the functions behind a value, such as the timestamp() in a local that a provider's default tags use.

// Call is one call of a function.
type Call struct {
	Function string
	// At is the call's line or, for one in a downloaded module, that of the module block.
	At         Source
	Downloaded bool
}

// Derivation is how a value is worked out.
type Derivation struct {
	Calls []Call
	// Files are the absolute paths of the files that the calls read.
	Files []string
	// FromResources is set when the value also draws on a resource or a data source.
	FromResources bool
}

// First returns the first call of one of the functions.
func (d Derivation) First(functions ...string) (Call, bool) {
	at := slices.IndexFunc(d.Calls, func(call Call) bool { return slices.Contains(functions, call.Function) })
	if at < 0 {
		return Call{}, false
	}
	return d.Calls[at], true
}

// Derivation follows the argument at a path through locals, variables and outputs.
func (r Resource) Derivation(at value.Path) Derivation {
	w := r.newWalk()
	w.derivation = &Derivation{}
	if r.Block.Exists() && len(at) > 0 {
		w.member(r.Block, at)
	}
	return w.derived()
}

func (w *inputWalk) derived() Derivation {
	w.derivation.Files = w.found.Files
	w.derivation.FromResources = w.derivation.FromResources || len(w.found.Resources) > 0
	return *w.derivation
}

// noteCalls adds the calls in an expression to the derivation, if one is wanted.
func (w *inputWalk) noteCalls(x ScopedExpr) {
	if w.derivation == nil {
		return
	}
	expr := x.Expr
	if text, isTemplate := x.jsonTemplate(); isTemplate {
		expr, _ = parseTemplate(text, expr.Range())
	}
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative {
		return
	}
	for _, node := range Calls(native) {
		call := Call{Function: functionName(node), At: SourceAt(node.Range()), Downloaded: x.Scope.Downloaded}
		if call.Downloaded {
			call.At = CallOf(x.Scope.Instance)
		}
		w.derivation.Calls = append(w.derivation.Calls, call)
	}
}

// chosenBranch visits only the branch that a condition is known to take. Inputs must hold the condition too, so this
// is for a derivation alone.
func (w *inputWalk) chosenBranch(x ScopedExpr, part value.Path) bool {
	if w.derivation == nil {
		return false
	}
	branch, isKnown := w.step(x)
	if isKnown {
		w.expression(branch, part)
	}
	return isKnown
}

// ProviderDefaults is the argument of a provider block that gives every resource its default tags or labels.
type ProviderDefaults struct {
	Derivation
	At Source
	// Name is the argument's: default_tags or default_labels.
	Name    string
	entries *Collection
}

// MayHold reports whether the defaults may have a key.
func (p *ProviderDefaults) MayHold(key string) bool {
	if p.entries == nil {
		return true
	}
	_, isThere := p.entries.find(key)
	return isThere
}

// Providers finds the root module's provider blocks, and reads each only once.
type Providers struct{ defaults map[string]*ProviderDefaults }

// Providers reads the provider blocks of the root module.
func (t *Tree) Providers() Providers {
	found := Providers{map[string]*ProviderDefaults{}}
	for _, block := range (Resource{Tree: t}).newWalk().providers() {
		name := block.Parts[0].Labels[0]
		if alias, isAliased := block.Expr("alias"); isAliased {
			text, _ := t.Text(alias)
			name += "." + text
		}
		if defaults := t.defaultsIn(block); defaults != nil {
			found.defaults[name] = defaults
		}
	}
	return found
}

func (t *Tree) defaultsIn(provider Block) *ProviderDefaults {
	for _, name := range []string{"default_tags", "default_labels"} {
		entries, isWritten := provider.Expr(name)
		if blocks, _ := t.Nested(provider, name); len(blocks) == 1 {
			entries, isWritten = blocks[0].Expr("tags")
		}
		if !isWritten {
			continue
		}
		w := Resource{Tree: t}.newWalk()
		w.derivation = &Derivation{}
		w.expression(entries, nil)
		return &ProviderDefaults{
			Derivation: w.derived(), At: SourceAt(entries.Expr.Range()), Name: name, entries: t.CollectionOf(entries),
		}
	}
	return nil
}

// DefaultsOf returns the defaults of the provider block that serves a resource, or nil.
func (p Providers) DefaultsOf(r Resource, resource address.Config) *ProviderDefaults {
	if len(p.defaults) == 0 || r.Module == nil {
		return nil
	}
	name, _, _ := strings.Cut(resource.Type(), "_")
	if chosen := r.Block.Argument("provider"); chosen != nil {
		name = providerName(chosen.Expr)
	}
	for module := r.Module; module.Call.Exists(); module = module.Call.Scope.Instance {
		passed := module.Call.Argument("providers")
		if passed == nil {
			continue
		}
		pairs, _ := hcl.ExprMap(passed.Expr)
		at := slices.IndexFunc(pairs, func(pair hcl.KeyValuePair) bool { return providerName(pair.Key) == name })
		if at >= 0 {
			name = providerName(pairs[at].Value)
		}
	}
	return p.defaults[name]
}

// providerName reads aws or aws.west.
func providerName(expr hcl.Expression) string {
	traversal, problems := hcl.AbsTraversalForExpr(expr)
	if problems.HasErrors() {
		return ""
	}
	if alias := stepsOf(traversal[1:]); len(alias) > 0 {
		return traversal.RootName() + "." + alias[0].Name
	}
	return traversal.RootName()
}

// WithOtherLineEnds returns a file as another checkout would have it: with LF for CRLF, or else with CRLF for LF.
func (t *Tree) WithOtherLineEnds(file string) (content []byte, hasCRLF bool) {
	content, _ = t.read(file, min(t.bytesLeft, maxTextFile))
	t.bytesLeft -= int64(len(content))
	if bytes.Contains(content, []byte("\r\n")) {
		return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), true
	}
	return bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n")), false
}

// maxTextFile is the size past which a file is taken for an archive or a program.
const maxTextFile = 256 << 10
