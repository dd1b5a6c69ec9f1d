package config

import (
	"encoding/base64"
	"errors"
	"hash"
	"net"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/gocty"
)

// This file implements the functions that go-cty lacks, or has otherwise than Terraform.

type implementation = func(args []cty.Value) (cty.Value, error)

func newFunction(parameter function.Parameter, call implementation) function.Function {
	parameter.Type, parameter.AllowNull, parameter.AllowDynamicType = cty.DynamicPseudoType, true, true
	return function.New(&function.Spec{
		VarParam: &parameter, Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}

// anyArguments passes the arguments on as they are. cty turns the panic of a wrong call into an error.
func anyArguments(call implementation) function.Function {
	return newFunction(function.Parameter{AllowUnknown: true, AllowMarked: true}, call)
}

// knownArguments leaves it to cty to pass on unknowns and marks.
func knownArguments(call implementation) function.Function {
	return newFunction(function.Parameter{}, call)
}

func returning(result cty.Value) function.Function {
	return anyArguments(func([]cty.Value) (cty.Value, error) { return result, nil })
}

func ofString(transform func(string) (string, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}}, Type: function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			text, err := transform(args[0].AsString())
			return cty.StringVal(text), err
		},
	})
}

func ofTwoStrings(test func(a, b string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}}, Type: function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
		},
	})
}

// wideVerb matches a verb of format() that pads to a thousand characters or more.
var wideVerb = regexp.MustCompile(`%[^a-zA-Z%]*\d{4}`)

// multiplying guards a function whose result may be as large as the product of its arguments.
func multiplying(guarded function.Function) function.Function {
	const maxProduct = 1 << 27
	return function.New(&function.Spec{
		Params: guarded.Params(), VarParam: guarded.VarParam(), Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			sizes := []int{1, 1, 1}
			for _, argument := range args {
				sizes = append(sizes, sizeOf(argument, maxValueSize, 0)-nodeCost+1)
			}
			slices.Sort(sizes)
			largest := sizes[len(sizes)-3:]
			unmarked, _ := args[0].Unmark()
			first, _ := TextOf(unmarked)
			if largest[2] > maxProduct/(largest[0]*largest[1]) || wideVerb.MatchString(first) {
				return cty.DynamicVal, nil
			}
			return guarded.Call(args)
		},
	})
}

// replace takes a pattern between slashes for a regular expression.
var replace = function.New(&function.Spec{
	Params: stdlib.ReplaceFunc.Params(), Type: function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if pattern := args[1].AsString(); len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
			return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
		}
		return stdlib.Replace(args[0], args[1], args[2])
	},
})

var cidrSubnet = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.String}, {Type: cty.Number}, {Type: cty.Number}},
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		var bits, number int
		_, network, err := net.ParseCIDR(args[0].AsString())
		if errors.Join(err, gocty.FromCtyValue(args[1], &bits), gocty.FromCtyValue(args[2], &number)) != nil {
			// Terraform takes more than Go does, such as leading zeros.
			return cty.UnknownVal(cty.String), nil
		}
		subnet, err := cidr.Subnet(network, bits, number)
		return cty.StringVal(subnet.String()), err
	},
})

// coalesce, unlike cty's, skips empty strings too.
func coalesce(args []cty.Value) (cty.Value, error) {
	for _, argument := range args {
		if bare, _ := argument.Unmark(); !bare.IsNull() && !bare.RawEquals(cty.StringVal("")) {
			return argument, nil
		}
	}
	return cty.DynamicVal, errors.New("all arguments are null or empty")
}

func length(args []cty.Value) (cty.Value, error) {
	if args[0].Type() == cty.String {
		return stdlib.Strlen(args[0])
	}
	return args[0].Length(), nil
}

// lookup, unlike cty's, may lack its default, and takes null for one.
func lookup(args []cty.Value) (cty.Value, error) {
	collection, collectionMarks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	found, problems := hcl.Index(collection, key, nil)
	switch {
	case !problems.HasErrors():
		return found.WithMarks(collectionMarks, keyMarks), nil
	case len(args) > 2 && !collection.IsNull():
		return args[2].WithMarks(collectionMarks, keyMarks), nil
	default:
		return cty.DynamicVal, problems
	}
}

func one(args []cty.Value) (cty.Value, error) {
	switch elements, isKnown := iterations(args[0]); {
	case !isKnown:
		return cty.DynamicVal.WithSameMarks(args[0]), nil
	case len(elements) == 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case len(elements) == 1:
		return elements[0].GetAttr("value"), nil
	default:
		return cty.DynamicVal, errors.New("there is more than one element")
	}
}

func markSensitive(args []cty.Value) (cty.Value, error) { return args[0].Mark(sensitive), nil }

func unmarkSensitive(args []cty.Value) (cty.Value, error) {
	bare, marks := args[0].Unmark()
	delete(marks, sensitive)
	return bare.WithMarks(marks), nil
}

func encodeBase64(text string) (string, error) {
	return base64.StdEncoding.EncodeToString([]byte(text)), nil
}

func decodeBase64(text string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err == nil && !utf8.Valid(decoded) {
		err = errors.New("the result is no text")
	}
	return string(decoded), err
}

func digest(newHash func() hash.Hash, encode func([]byte) string) func(string) (string, error) {
	return func(text string) (string, error) {
		sum := newHash()
		_, err := sum.Write([]byte(text))
		return encode(sum.Sum(nil)), err
	}
}
