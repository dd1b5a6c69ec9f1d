package apilog

import (
	"encoding/json"
	"encoding/xml"
	"net/url"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// decode reads a body in JSON, in XML or as a form. One that is cut short is absent. What follows a whole one, such as
// aws's "[truncated...]", is ignored.
func decode(body string) value.Value {
	body = strings.TrimSpace(body)
	switch {
	case body == "":
		return value.Value{}
	case body[0] == '{' || body[0] == '[':
		var whole json.RawMessage
		if json.NewDecoder(strings.NewReader(body)).Decode(&whole) != nil {
			return value.Value{}
		}
		decoded, _ := value.FromJSON(whole)
		return decoded
	case body[0] == '<':
		return decodeXML(body)
	default:
		return decodeForm(body)
	}
}

func decodeForm(body string) value.Value {
	form, err := url.ParseQuery(body)
	if err != nil || strings.HasSuffix(body, "[truncated...]") {
		return value.Value{}
	}
	entries := map[string]value.Value{}
	for name, texts := range form {
		entries[name] = value.Str(texts[0])
	}
	return value.MapOf(entries)
}

// element is any XML element.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func decodeXML(body string) value.Value {
	var root element
	if xml.Unmarshal([]byte(body), &root) != nil {
		return value.Value{}
	}
	return element{Children: []element{root}}.value(0)
}

// listItems are the names that AWS gives to the elements of a list, even of a list of one.
var listItems = []string{"member", "item", "entry", "Tag"}

func (e element) value(depth int) value.Value {
	if depth > value.MaxDepth {
		return value.Value{}
	}
	if len(e.Children) == 0 {
		return value.Str(e.Text)
	}
	byName := map[string][]value.Value{}
	for _, child := range e.Children {
		byName[child.XMLName.Local] = append(byName[child.XMLName.Local], child.value(depth+1))
	}
	entries := map[string]value.Value{}
	for name, items := range byName {
		switch {
		case len(byName) == 1 && slices.Contains(listItems, name):
			return value.ListOf(items...)
		case len(items) == 1:
			entries[name] = items[0]
		default:
			entries[name] = value.ListOf(items...)
		}
	}
	return value.MapOf(entries)
}

// asMap turns a list of pairs such as [{"Key": "a", "Value": "b"}] into the map that it stands for. It leaves any other
// value alone.
func asMap(v value.Value) value.Value {
	if v.Kind != value.List || len(v.Items()) == 0 {
		return v
	}
	entries := map[string]value.Value{}
	for _, pair := range v.Items() {
		isPair := len(pair.Keys()) == 2 && plainName(pair.Keys()[1]) == "value" &&
			slices.Contains([]string{"key", "name"}, plainName(pair.Keys()[0]))
		if !isPair {
			return v
		}
		entries[pair.Items()[0].Text] = pair.Items()[1]
	}
	return value.MapOf(entries)
}

// plainName is what an attribute's name and the API's have in common: webhook_receiver and webhookReceivers are both
// "webhookreceiver". Matching by suffix would find more, but also DisplayName for name.
func plainName(name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	if name == "tagset" || name == "taglist" {
		return "tag"
	}
	return strings.TrimSuffix(name, "s")
}
