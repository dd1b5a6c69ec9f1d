package config

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file takes lists and objects apart, into the terms of their members.

// collection is a list, or an object with its keys sorted.
type collection struct {
	isObject, isSet bool
	keys            []string
	items           []term
	// partial is set for an object that may have other keys too: an argument of merge() is computed.
	partial bool
	// byText finds a set's elements, once for_each has asked.
	byText map[string]term
}

type collectionKey struct {
	expr  hcl.Expression
	scope *scope
}

func objectOf(members map[string]term) *collection {
	object := &collection{isObject: true, keys: slices.Sorted(maps.Keys(members))}
	for _, key := range object.keys {
		object.items = append(object.items, members[key])
	}
	return object
}

// madeUp returns an object that nobody wrote. Its keys are sorted.
func madeUp(at term, keys []string, items []term) term {
	return term{expr: at.expr, scope: at.scope, members: &collection{isObject: true, keys: keys, items: items}}
}

// pair returns `each`, or the iterator of a dynamic block.
func pair(over, key, element term) term {
	return madeUp(over, []string{"key", "value"}, []term{key, element})
}

// derived returns a key or an index of the collection that stands at a term.
func derived(at term, key cty.Value) term {
	return term{expr: &hclsyntax.LiteralValueExpr{Val: key, SrcRange: at.expr.Range()}, scope: at.scope, end: atKey}
}

// keyTerm returns the key with which a for expression or a dynamic block meets an item.
func (c *collection) keyTerm(over term, item int) term {
	switch {
	case c.isObject:
		return derived(over, cty.StringVal(c.keys[item]))
	case c.isSet:
		return c.items[item]
	default:
		return derived(over, cty.NumberIntVal(int64(item)))
	}
}

func (c *collection) find(key string) (term, bool) {
	index, found := slices.BinarySearch(c.keys, key)
	if !c.isObject {
		number, err := strconv.Atoi(key)
		index, found = number, err == nil && number >= 0 && number < len(c.items)
	}
	if !found {
		return term{}, false
	}
	return c.items[index], true
}

// member returns what a list or an object holds under a key or an index.
func (t *Tree) member(x term, key string) term {
	x = t.follow(x)
	members := t.untyped(x)
	if members == nil || members.isSet {
		return x.stop(atComputation)
	}
	found, isThere := members.find(key)
	switch {
	case !isThere && members.partial:
		return x.stop(atComputation)
	case !isThere:
		found = term{expr: x.expr, scope: x.scope, end: atNothing, opening: &opening{object: &x, name: key}}
	}
	return t.typed(found, x.types, key)
}

// typed passes the constraints of a collection on to a member, which may get a default from them.
func (t *Tree) typed(member term, constraints []term, key string) term {
	for _, constraint := range slices.Backward(constraints) {
		inner, fallback := typeWithin(constraint, key)
		if fallback.expr != nil && t.isNull(member) {
			fallback.opening = member.opening
			member = fallback
		}
		isOptional := member.end != atNothing || declaresAttributes(constraint)
		if inner.expr != nil && isOptional {
			member.types = append([]term{inner}, member.types...)
		}
	}
	return member
}

func declaresAttributes(constraint term) bool {
	call, problems := hcl.ExprCall(constraint.expr)
	return !problems.HasErrors() && call.Name == "object"
}

// collectionOf returns all the members of a list or an object, or nil if they are not all known.
func (t *Tree) collectionOf(x term) *collection {
	if x.expr == nil {
		return nil
	}
	x = t.follow(x)
	members := t.untyped(x)
	if members == nil || members.partial {
		return nil
	}
	if len(x.types) == 0 {
		return members
	}
	t.stepsLeft -= stepsPerItem * len(members.items)
	typed := &collection{isObject: members.isObject, isSet: members.isSet, keys: members.keys}
	for i, item := range members.items {
		key := ""
		if members.isObject {
			key = members.keys[i]
		}
		typed.items = append(typed.items, t.typed(item, x.types, key))
	}
	return typed
}

// eachValue returns the element of a for_each that has the key. In a set it is the string that equals the key.
func (t *Tree) eachValue(over term, key string) term {
	over = t.follow(over)
	members := t.untyped(over)
	if members == nil || members.isObject {
		return t.member(over, key)
	}
	if members.byText == nil {
		members.byText = map[string]term{}
		for _, item := range members.items {
			if text, isKnown := t.text(item); isKnown {
				members.byText[text] = item
			}
		}
	}
	if element, found := members.byText[key]; found {
		return element
	}
	return derived(over, cty.StringVal(key))
}

// untyped takes apart a term that has been followed, and remembers the result: each instance of a resource asks again.
func (t *Tree) untyped(x term) *collection {
	if x.end != goesOn || x.members != nil {
		return x.members
	}
	key := collectionKey{x.expr, x.scope}
	if known, tried := t.collections[key]; tried {
		return known
	}
	if !t.enter() {
		return nil
	}
	defer t.leave()
	t.collections[key] = nil
	t.collections[key] = t.takeApart(x)
	return t.collections[key]
}

func (t *Tree) takeApart(x term) *collection {
	switch expr := x.expr.(type) {
	case *hclsyntax.ForExpr:
		return t.comprehension(x, expr)
	case *hclsyntax.FunctionCallExpr:
		return t.combination(x, expr)
	}
	if elements, problems := hcl.ExprList(x.expr); !problems.HasErrors() {
		list := &collection{}
		for _, element := range elements {
			list.items = append(list.items, x.part(element))
		}
		return list
	}
	pairs, problems := hcl.ExprMap(x.expr)
	if problems.HasErrors() {
		return nil
	}
	members, partial := map[string]term{}, false
	for _, written := range pairs {
		if key, isKnown := t.text(x.part(written.Key)); isKnown {
			members[key] = x.part(written.Value)
		} else {
			partial = true
		}
	}
	object := objectOf(members)
	object.partial = partial
	return object
}

func (t *Tree) comprehension(x term, loop *hclsyntax.ForExpr) *collection {
	over := x.part(loop.CollExpr)
	elements := t.collectionOf(over)
	if elements == nil || loop.Group {
		return nil
	}
	list, members := &collection{}, map[string]term{}
	for i, element := range elements.items {
		t.stepsLeft -= stepsPerItem
		if t.stepsLeft <= 0 {
			return nil
		}
		body := x
		body.scope = x.scope.with(loop.KeyVar, elements.keyTerm(over, i)).with(loop.ValVar, element)
		if loop.CondExpr != nil {
			wanted := t.evaluate(body.part(loop.CondExpr))
			if wanted.RawEquals(cty.False) {
				continue
			}
			if !wanted.RawEquals(cty.True) {
				return nil
			}
		}
		if loop.KeyExpr == nil {
			list.items = append(list.items, body.part(loop.ValExpr))
			continue
		}
		key, isKnown := t.text(body.part(loop.KeyExpr))
		if !isKnown {
			return nil
		}
		members[key] = body.part(loop.ValExpr)
	}
	if loop.KeyExpr == nil {
		return list
	}
	return objectOf(members)
}

// combination knows the functions that only rearrange the members of their arguments.
func (t *Tree) combination(x term, call *hclsyntax.FunctionCallExpr) *collection {
	var arguments []term
	for _, argument := range call.Args {
		arguments = append(arguments, x.part(argument))
	}
	if call.ExpandFinal {
		last := t.collectionOf(arguments[len(arguments)-1])
		if last == nil {
			return nil
		}
		arguments = append(arguments[:len(arguments)-1], last.items...)
	}
	switch call.Name {
	case "merge":
		return t.merged(arguments)
	case "concat", "values", "toset", "flatten":
		list := &collection{isSet: call.Name == "toset"}
		for _, argument := range arguments {
			if !t.appendItems(list, argument, call.Name == "flatten") {
				return nil
			}
		}
		return list
	}
	return nil
}

func (t *Tree) appendItems(list *collection, from term, flatten bool) bool {
	source := t.collectionOf(from)
	if source == nil || !t.enter() {
		return false
	}
	defer t.leave()
	t.stepsLeft -= stepsPerItem * len(source.items)
	for _, item := range source.items {
		if !flatten || !t.isList(item) {
			list.items = append(list.items, item)
		} else if !t.appendItems(list, item, true) {
			return false
		}
	}
	return true
}

func (t *Tree) isList(x term) bool {
	members := t.untyped(t.follow(x))
	return members != nil && !members.isObject
}

// merged lets the last argument win. One that is computed may set any key, so it hides all before it.
func (t *Tree) merged(arguments []term) *collection {
	members, partial := map[string]term{}, false
	for _, argument := range arguments {
		object := t.collectionOf(argument)
		switch {
		case object != nil && object.isObject:
			t.stepsLeft -= stepsPerItem * len(object.keys)
			for i, key := range object.keys {
				members[key] = object.items[i]
			}
		case !t.isNull(argument):
			members, partial = map[string]term{}, true
		}
	}
	object := objectOf(members)
	object.partial = partial
	return object
}
