package alike

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tftrace/tftrace/internal/value"
)

// YAMLFormat is the same data in two YAML texts.
const YAMLFormat Kind = "yaml-formatting"

var yamlFormat = Normalisation{
	Kind:          YAMLFormat,
	Title:         "same YAML, written another way",
	FalsePositive: "an edit of a file whose very bytes matter",
	Advice:        writeAsStored,
	wording:       "YAML formatting",
}

func (m *matcher) yamlTexts(prior, planned string) ([]Kind, bool) {
	if !mayBeYAML(prior, planned) {
		return nil, false
	}
	before := m.yamlStream(prior)
	if len(before) == 0 {
		return nil, false
	}
	after := m.yamlStream(planned)
	if len(before) != len(after) {
		return nil, false
	}
	inPlace := m.byPosition(before, after, YAMLFormat)
	return union(inPlace.kinds, YAMLFormat), inPlace.alike
}

// maxYAML bounds what is read of a text, since the parser takes up to a hundred times its size in memory.
const maxYAML = 4 << 20

// mayBeYAML turns away what only happens to parse: a script, or one line of prose with a colon.
func mayBeYAML(a, b string) bool {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	structured := func(text string) bool { return strings.ContainsAny(text, "\n{[") }
	eitherStructured := structured(a) || structured(b)
	isScript := strings.HasPrefix(a, "#!")
	return eitherStructured && !isScript && directive(a) == directive(b)
}

// directive returns a first line that is a comment to YAML but not to its reader, such as #cloud-config.
func directive(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	if !strings.HasPrefix(line, "#") || strings.HasPrefix(line, "# ") {
		return ""
	}
	return strings.TrimSpace(line)
}

// yamlStream returns each document of a text, or nil unless all are mappings or sequences.
func (m *matcher) yamlStream(text string) []value.Value {
	var stream []value.Value
	// A longer text is read too, since its beginning may show that it is no YAML.
	source := &io.LimitedReader{R: strings.NewReader(text), N: maxYAML + 1}
	for decoder := yaml.NewDecoder(source); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case !m.within(source.N > 0):
			return nil
		case errors.Is(err, io.EOF):
			return stream
		case err != nil || len(document.Content) != 1:
			return nil
		}
		top := document.Content[0]
		if top.ShortTag() == "!!null" && top.Value == "" {
			continue
		}
		content, ok := m.fromYAML(top, 0)
		if !ok || !holdsData(top) {
			return nil
		}
		stream = append(stream, content)
	}
}

// holdsData tells a mapping or sequence from commands such as `echo step: one`.
func holdsData(top *yaml.Node) bool {
	for i := 0; top.Kind == yaml.MappingNode && i < len(top.Content); i += 2 {
		if key := top.Content[i]; key.Style == 0 && strings.Contains(key.Value, " ") {
			return false
		}
	}
	return top.Kind == yaml.MappingNode || top.Kind == yaml.SequenceNode
}

// fromYAML pays for each node that it makes, which bounds the expansion of aliases.
func (m *matcher) fromYAML(node *yaml.Node, depth int) (value.Value, bool) {
	if !m.within(depth < value.MaxDepth) || !m.spend(1+len(node.Value)/bytesPerUnit) {
		return value.Value{}, false
	}
	if node.Kind == yaml.AliasNode {
		return m.fromYAML(node.Alias, depth+1)
	}
	content, ok := m.yamlContent(node, depth)
	if !ok {
		return value.Value{}, false
	}
	switch tag := node.ShortTag(); tag {
	case "!!map", "!!seq", "!!str", "!!null", "!!bool", "!!int", "!!float", "!!timestamp", "!!merge":
		return content, true
	default:
		// !Ref x is not !Sub x. A masked value is like nothing but its equal.
		return value.ListOf(value.Value{Kind: value.Masked, Text: tag}, content), true
	}
}

func (m *matcher) yamlContent(node *yaml.Node, depth int) (value.Value, bool) {
	if node.Kind == yaml.ScalarNode {
		return yamlScalar(node), true
	}
	isMapping := node.Kind == yaml.MappingNode
	length := len(node.Content)
	var keys []string
	if isMapping {
		length /= 2
		keys = make([]string, 0, length)
	}
	items := make([]value.Value, 0, length)
	for i, child := range node.Content {
		item, ok := m.fromYAML(child, depth+1)
		isKey := isMapping && i%2 == 0
		switch {
		case !ok, isKey && !item.Scalar():
			return value.Value{}, false
		case isKey:
			keys = append(keys, item.Text)
		default:
			items = append(items, item)
		}
	}
	if isMapping {
		return value.MapFrom(keys, items)
	}
	return value.ListOf(items...), true
}

func yamlScalar(node *yaml.Node) value.Value {
	switch node.ShortTag() {
	case "!!null":
		return value.Of(value.Null)
	case "!!bool":
		return value.Value{Kind: value.Bool, Text: strings.ToLower(node.Value)}
	case "!!int", "!!float":
		// 0644 is octal. Other numbers keep their format, since 1.10 may be a release.
		if whole, err := strconv.ParseInt(node.Value, 0, 64); err == nil {
			return value.Value{Kind: value.Number, Text: strconv.FormatInt(whole, 10)}
		}
		return value.Value{Kind: value.Number, Text: node.Value}
	default:
		return value.Str(node.Value)
	}
}
