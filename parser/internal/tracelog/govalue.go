package tracelog

import (
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

var ctyConstants = map[string]value.Value{
	"True": value.Boolean(true), "False": value.Boolean(false), "DynamicVal": value.Of(value.Unknown),
	"EmptyObjectVal": value.MapOf(nil), "EmptyTupleVal": value.ListOf(),
}

// value reads a value in cty's Go syntax. What it cannot read is absent, as is anything that holds it.
func (s *goValueScanner) value(depth int) value.Value {
	if s.take("null") {
		return value.Of(value.Null)
	}
	if depth > value.MaxDepth || !s.take("cty.") {
		return value.Value{}
	}
	name := s.until("(,}.")
	v, isConstant := ctyConstants[name]
	if !isConstant {
		if !s.take("(") {
			return value.Value{}
		}
		v = s.argument(name, depth)
		if !s.closeCall() {
			return value.Value{}
		}
	}
	// Methods refine an unknown, or add a mark.
	for s.take(".") {
		if method := s.until("("); strings.Contains(method, "Mark") {
			v = value.Of(value.Masked)
		}
		s.take("(")
		s.closeCall()
	}
	return v
}

func (s *goValueScanner) argument(constructor string, depth int) value.Value {
	switch constructor {
	case "StringVal":
		if text, ok := s.quoted(); ok {
			return value.Str(text)
		}
	case "NumberIntVal", "NumberFloatVal", "MustParseNumberVal":
		number, _ := value.Num(strings.Trim(s.until(")"), `"`))
		return number
	case "NullVal":
		return value.Of(value.Null)
	case "UnknownVal":
		return value.Of(value.Unknown)
	case "ListValEmpty", "SetValEmpty":
		return value.ListOf()
	case "MapValEmpty":
		return value.MapOf(nil)
	case "ListVal", "SetVal", "TupleVal", "MapVal", "ObjectVal":
		return s.collection(constructor, depth)
	}
	return value.Value{}
}

func (s *goValueScanner) collection(constructor string, depth int) value.Value {
	keyed := s.take("map[string]cty.Value{")
	if !keyed && !s.take("[]cty.Value{") {
		return value.Value{}
	}
	list, entries := value.ListOf(), map[string]value.Value{}
	for !s.take("}") {
		key, _ := s.quoted()
		s.take(":")
		item := s.value(depth + 1)
		if !item.Present() || len(list.Items()) > value.MaxNodes {
			return value.Value{}
		}
		list = list.Append(item)
		entries[key] = item
		s.take(", ")
	}
	if keyed {
		return value.MapOf(entries)
	}
	if constructor == "SetVal" {
		list.Form = value.Set
	}
	return list
}

// closeCall skips to the end of the call that is open, and reports false if the text ends first.
func (s *goValueScanner) closeCall() bool {
	open := 1
	for open > 0 && s.rest != "" {
		s.until(`()"`)
		if s.take("(") {
			open++
		} else if s.take(")") {
			open--
		} else if _, ok := s.quoted(); !ok {
			s.rest = ""
		}
	}
	return open == 0
}
