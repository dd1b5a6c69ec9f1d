package config

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file takes lists and objects apart, into the expressions of their members.

// Collection is a list, or an object with its keys sorted.
type Collection struct {
	IsObject, isSet bool
	keys            []string
	Items           []ScopedExpr
	// Partial is set for an object that may have other keys too: an argument of merge() is computed.
	Partial bool
	// byText finds a set's elements, once for_each has asked.
	byText map[string]ScopedExpr
}

type collectionKey struct {
	expr  hcl.Expression
	scope *Scope
}

func objectOf(members map[string]ScopedExpr) *Collection {
	object := &Collection{IsObject: true, keys: slices.Sorted(maps.Keys(members))}
	for _, key := range object.keys {
		object.Items = append(object.Items, members[key])
	}
	return object
}

// implicitObject returns an object that nobody wrote. Its keys are sorted.
func implicitObject(at ScopedExpr, keys []string, items []ScopedExpr) ScopedExpr {
	return ScopedExpr{Expr: at.Expr, Scope: at.Scope, Members: &Collection{IsObject: true, keys: keys, Items: items}}
}

// pair returns `each`, or the iterator of a dynamic block.
func pair(over, key, element ScopedExpr) ScopedExpr {
	return implicitObject(over, []string{"key", "value"}, []ScopedExpr{key, element})
}

// derived returns a key or an index of the collection that stands at an expression.
func derived(at ScopedExpr, key cty.Value) ScopedExpr {
	literal := &hclsyntax.LiteralValueExpr{Val: key, SrcRange: at.Expr.Range()}
	return ScopedExpr{Expr: literal, Scope: at.Scope, Stop: AtKey}
}

// keyExpr returns the key with which a for expression or a dynamic block meets an item.
func (c *Collection) keyExpr(over ScopedExpr, item int) ScopedExpr {
	switch {
	case c.IsObject:
		return derived(over, cty.StringVal(c.keys[item]))
	case c.isSet:
		return c.Items[item]
	default:
		return derived(over, cty.NumberIntVal(int64(item)))
	}
}

func (c *Collection) find(key string) (ScopedExpr, bool) {
	index, found := slices.BinarySearch(c.keys, key)
	if !c.IsObject {
		number, err := strconv.Atoi(key)
		index, found = number, err == nil && number >= 0 && number < len(c.Items)
	}
	if !found {
		return ScopedExpr{}, false
	}
	return c.Items[index], true
}

// Member returns what a list or an object holds under a key or an index.
func (t *Tree) Member(x ScopedExpr, key string) ScopedExpr {
	x = t.Follow(x)
	members := t.Untyped(x)
	if members == nil || members.isSet {
		return x.stop(atComputation)
	}
	found, isThere := members.find(key)
	switch {
	case !isThere && members.Partial:
		return x.stop(atComputation)
	case !isThere:
		found = ScopedExpr{Expr: x.Expr, Scope: x.Scope, Stop: AtNothing}
		found.InsertAt = &InsertionPoint{Object: &x, Name: key}
	}
	return t.typed(found, x.types, key)
}

// typed passes the constraints of a collection on to a member, which may get a default from them.
func (t *Tree) typed(member ScopedExpr, constraints []ScopedExpr, key string) ScopedExpr {
	for _, constraint := range slices.Backward(constraints) {
		inner, fallback := typeWithin(constraint, key)
		if fallback.Expr != nil && t.IsNull(member) {
			fallback.InsertAt = member.InsertAt
			member = fallback
		}
		isOptional := member.Stop != AtNothing || declaresAttributes(constraint)
		if inner.Expr != nil && isOptional {
			member.types = append([]ScopedExpr{inner}, member.types...)
		}
	}
	return member
}

func declaresAttributes(constraint ScopedExpr) bool {
	call, problems := hcl.ExprCall(constraint.Expr)
	return !problems.HasErrors() && call.Name == "object"
}

// CollectionOf returns all the members of a list or an object, or nil if they are not all known.
func (t *Tree) CollectionOf(x ScopedExpr) *Collection {
	if x.Expr == nil {
		return nil
	}
	x = t.Follow(x)
	members := t.Untyped(x)
	if members == nil || members.Partial {
		return nil
	}
	if len(x.types) == 0 {
		return members
	}
	t.stepsLeft -= stepsPerItem * len(members.Items)
	typed := &Collection{IsObject: members.IsObject, isSet: members.isSet, keys: members.keys}
	for i, item := range members.Items {
		key := ""
		if members.IsObject {
			key = members.keys[i]
		}
		typed.Items = append(typed.Items, t.typed(item, x.types, key))
	}
	return typed
}

// eachValue returns the element of a for_each that has the key. In a set it is the string that equals the key.
func (t *Tree) eachValue(over ScopedExpr, key string) ScopedExpr {
	over = t.Follow(over)
	members := t.Untyped(over)
	if members == nil || members.IsObject {
		return t.Member(over, key)
	}
	if members.byText == nil {
		members.byText = map[string]ScopedExpr{}
		for _, item := range members.Items {
			if text, isKnown := t.Text(item); isKnown {
				members.byText[text] = item
			}
		}
	}
	if element, found := members.byText[key]; found {
		return element
	}
	return derived(over, cty.StringVal(key))
}

// Untyped takes apart an expression that has been followed, and remembers the result: each instance of a resource
// asks again.
func (t *Tree) Untyped(x ScopedExpr) *Collection {
	if x.Stop != NotStopped || x.Members != nil {
		return x.Members
	}
	key := collectionKey{x.Expr, x.Scope}
	if known, tried := t.collections[key]; tried {
		return known
	}
	if !t.Enter() {
		return nil
	}
	defer t.Leave()
	t.collections[key] = nil
	t.collections[key] = t.membersOf(x)
	return t.collections[key]
}

func (t *Tree) membersOf(x ScopedExpr) *Collection {
	switch expr := x.Expr.(type) {
	case *hclsyntax.ForExpr:
		return t.comprehension(x, expr)
	case *hclsyntax.FunctionCallExpr:
		return t.combination(x, expr)
	}
	if elements, problems := hcl.ExprList(x.Expr); !problems.HasErrors() {
		list := &Collection{}
		for _, element := range elements {
			list.Items = append(list.Items, x.Part(element))
		}
		return list
	}
	pairs, problems := hcl.ExprMap(x.Expr)
	if problems.HasErrors() {
		return nil
	}
	members, partial := map[string]ScopedExpr{}, false
	for _, written := range pairs {
		if key, isKnown := t.Text(x.Part(written.Key)); isKnown {
			members[key] = x.Part(written.Value)
		} else {
			partial = true
		}
	}
	object := objectOf(members)
	object.Partial = partial
	return object
}

func (t *Tree) comprehension(x ScopedExpr, loop *hclsyntax.ForExpr) *Collection {
	over := x.Part(loop.CollExpr)
	elements := t.CollectionOf(over)
	if elements == nil || loop.Group {
		return nil
	}
	list, members := &Collection{}, map[string]ScopedExpr{}
	for i, element := range elements.Items {
		t.stepsLeft -= stepsPerItem
		if t.stepsLeft <= 0 {
			return nil
		}
		body := x
		body.Scope = x.Scope.with(loop.KeyVar, elements.keyExpr(over, i)).with(loop.ValVar, element)
		if loop.CondExpr != nil {
			wanted := t.evaluate(body.Part(loop.CondExpr))
			if wanted.RawEquals(cty.False) {
				continue
			}
			if !wanted.RawEquals(cty.True) {
				return nil
			}
		}
		if loop.KeyExpr == nil {
			list.Items = append(list.Items, body.Part(loop.ValExpr))
			continue
		}
		key, isKnown := t.Text(body.Part(loop.KeyExpr))
		if !isKnown {
			return nil
		}
		members[key] = body.Part(loop.ValExpr)
	}
	if loop.KeyExpr == nil {
		return list
	}
	return objectOf(members)
}

// combination knows the functions that only rearrange the members of their arguments.
func (t *Tree) combination(x ScopedExpr, call *hclsyntax.FunctionCallExpr) *Collection {
	var arguments []ScopedExpr
	for _, argument := range call.Args {
		arguments = append(arguments, x.Part(argument))
	}
	if call.ExpandFinal {
		last := t.CollectionOf(arguments[len(arguments)-1])
		if last == nil {
			return nil
		}
		arguments = append(arguments[:len(arguments)-1], last.Items...)
	}
	switch call.Name {
	case "merge":
		return t.merged(arguments)
	case "concat", "values", "toset", "flatten":
		list := &Collection{isSet: call.Name == "toset"}
		for _, argument := range arguments {
			if !t.appendItems(list, argument, call.Name == "flatten") {
				return nil
			}
		}
		return list
	}
	return nil
}

func (t *Tree) appendItems(list *Collection, from ScopedExpr, flatten bool) bool {
	source := t.CollectionOf(from)
	if source == nil || !t.Enter() {
		return false
	}
	defer t.Leave()
	t.stepsLeft -= stepsPerItem * len(source.Items)
	for _, item := range source.Items {
		if !flatten || !t.isList(item) {
			list.Items = append(list.Items, item)
		} else if !t.appendItems(list, item, true) {
			return false
		}
	}
	return true
}

func (t *Tree) isList(x ScopedExpr) bool {
	members := t.Untyped(t.Follow(x))
	return members != nil && !members.IsObject
}

// merged lets the last argument win. One that is computed may set any key, so it hides all before it.
func (t *Tree) merged(arguments []ScopedExpr) *Collection {
	members, partial := map[string]ScopedExpr{}, false
	for _, argument := range arguments {
		object := t.CollectionOf(argument)
		switch {
		case object != nil && object.IsObject:
			t.stepsLeft -= stepsPerItem * len(object.keys)
			for i, key := range object.keys {
				members[key] = object.Items[i]
			}
		case !t.IsNull(argument):
			members, partial = map[string]ScopedExpr{}, true
		}
	}
	object := objectOf(members)
	object.Partial = partial
	return object
}
