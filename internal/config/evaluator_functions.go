package config

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// This file has those of Terraform's functions whose result is certain. Any other gives an unknown value.

type functionTable = map[string]function.Function

var pureFunctions = functionTable{
	"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "max": stdlib.MaxFunc,
	"min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc, "signum": stdlib.SignumFunc,

	"chomp": stdlib.ChompFunc, "lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc,
	"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc,
	"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc,
	"trimspace": stdlib.TrimSpaceFunc, "formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc,
	"format": multiplying(stdlib.FormatFunc), "formatlist": multiplying(stdlib.FormatListFunc),
	"join": multiplying(stdlib.JoinFunc), "replace": multiplying(replace),
	"startswith": ofTwoStrings(strings.HasPrefix), "endswith": ofTwoStrings(strings.HasSuffix),
	"strcontains": ofTwoStrings(strings.Contains),

	"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
	"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
	"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc,
	"range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
	"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc, "setunion": stdlib.SetUnionFunc,
	"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc,
	"coalesce": anyArguments(coalesce), "length": anyArguments(length), "lookup": anyArguments(lookup),
	"one": anyArguments(one),

	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
	"tostring": stdlib.MakeToFunc(cty.String), "tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"try":   tryfunc.TryFunc, "can": tryfunc.CanFunc,
	"sensitive": anyArguments(markSensitive), "nonsensitive": anyArguments(unmarkSensitive),

	"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
	"yamlencode": ctyyaml.YAMLEncodeFunc, "yamldecode": ctyyaml.YAMLDecodeFunc,
	"base64encode": ofString(encodeBase64), "base64decode": ofString(decodeBase64),
	"urlencode": ofString(func(text string) (string, error) { return url.QueryEscape(text), nil }),
	"md5":       ofString(digests["md5"]), "sha1": ofString(digests["sha1"]), "sha256": ofString(digests["sha256"]),
	"sha512": ofString(digests["sha512"]), "base64sha256": ofString(digests["base64sha256"]),
	"cidrsubnet": cidrSubnet,

	"timestamp": returning(cty.UnknownVal(cty.String).Mark(afterApply)),
	"uuid":      returning(cty.UnknownVal(cty.String).Mark(afterApply)),
	"bcrypt":    returning(cty.UnknownVal(cty.String).Mark(afterApply)),
}

// digests each have a twin that reads a file, such as filemd5.
var digests = map[string]func(string) (string, error){
	"md5": digest(md5.New, hex.EncodeToString), "sha1": digest(sha1.New, hex.EncodeToString),
	"sha256": digest(sha256.New, hex.EncodeToString), "sha512": digest(sha512.New, hex.EncodeToString),
	"base64sha256": digest(sha256.New, base64.StdEncoding.EncodeToString), "base64": encodeBase64,
}

// functionsFor has an entry for each function that an expression calls, since an error would make try() take its
// fallback.
func (e *Evaluator) functionsFor(m *evaluatedModule, expr hclsyntax.Expression) functionTable {
	if e.functions[m.Dir] == nil {
		e.functions[m.Dir] = functionTable{}
	}
	table := e.functions[m.Dir]
	// The function returns no diagnostics.
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		e.meter.spend(1)
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && table[call.Name] == (function.Function{}) {
			table[call.Name] = e.function(m, call.Name)
		}
		return nil
	})
	return table
}

func (e *Evaluator) function(m *evaluatedModule, name string) function.Function {
	name = strings.TrimPrefix(name, "core::")
	ofFile, readsFile := strings.CutPrefix(name, "file")
	switch known, isPure := pureFunctions[name]; {
	case isPure:
		return known
	case name == "file":
		return e.readingFile(m, func(content string, _ []cty.Value) cty.Value { return cty.StringVal(content) })
	case name == "templatefile":
		return e.readingFile(m, func(content string, rest []cty.Value) cty.Value { return e.render(m, content, rest) })
	case readsFile && digests[ofFile] != nil:
		return e.readingFile(m, func(content string, _ []cty.Value) cty.Value {
			// No digest fails.
			text, _ := digests[ofFile](content)
			return cty.StringVal(text)
		})
	default:
		return returning(cty.DynamicVal)
	}
}

// fileUse makes a function's result of a file's content and of the arguments after its name.
type fileUse func(content string, rest []cty.Value) cty.Value

// readingFile makes a function whose first argument names a file. It reads only below the root module or its own.
func (e *Evaluator) readingFile(m *evaluatedModule, use fileUse) function.Function {
	return knownArguments(func(args []cty.Value) (cty.Value, error) {
		name, _ := TextOf(args[0])
		name = path.Clean(filepath.ToSlash(name))
		if !filepath.IsLocal(strings.TrimPrefix(name, e.pathOf(m)+"/")) {
			return cty.DynamicVal, nil
		}
		content, isRead := e.tree.read(path.Join(e.root.Dir, name), maxValueSize)
		if !isRead || !e.meter.spend(instanceCost+len(content)) {
			return cty.DynamicVal, nil
		}
		return use(string(content), args[1:]), nil
	})
}

func (e *Evaluator) render(m *evaluatedModule, source string, rest []cty.Value) cty.Value {
	isMap := len(rest) == 1 && !rest[0].IsNull() && (rest[0].Type().IsMapType() || rest[0].Type().IsObjectType())
	if !isMap || !isShallow([]byte(source), hclsyntax.LexTemplate) || !e.tree.Enter() {
		return cty.DynamicVal
	}
	defer e.tree.Leave()
	// Parsing takes far longer than reading.
	template, isParsed := parseTemplate(source, hcl.Range{Start: hcl.InitialPos})
	if !isParsed || !e.meter.spend(nodeCost*len(source)) {
		return cty.DynamicVal
	}
	native := e.meter.prepare(template, true)
	return e.valueIn(&hcl.EvalContext{Variables: rest[0].AsValueMap(), Functions: e.functionsFor(m, native)}, native)
}
