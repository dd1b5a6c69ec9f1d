package value

import (
	"strings"
	"sync"
)

// Content returns what a JSON string or a Document holds. Callers share it, and must not write to its Items.
func (v Value) Content() (Value, bool) {
	if v.Kind == Document {
		return v.Items()[0], true
	}
	text := strings.TrimSpace(v.Text)
	opensContainer := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	if v.Kind != String || !opensContainer {
		return Value{}, false
	}
	content := recentContents.of(text)
	return content, content.Present()
}

// maxRemembered bounds the texts whose content is kept, in bytes. Content takes ten to forty times as much.
const maxRemembered = 4 << 20

// contents remembers what recent texts hold, or Absent: the same string stands in each state of an object,
// and comparing, masking and printing all look inside it.
type contents struct {
	mutex  sync.Mutex
	byText map[string]Value
	size   int
}

var recentContents = contents{byText: map[string]Value{}}

func (c *contents) of(text string) Value {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if content, known := c.byText[text]; known {
		return content
	}
	content, _ := FromJSON([]byte(text))
	content = asObjects(content)
	if len(text) > maxRemembered {
		return content
	}
	c.size += len(text)
	if c.size > maxRemembered {
		c.byText = map[string]Value{}
		c.size = len(text)
	}
	c.byText[text] = content
	return content
}

// asObjects makes paths within a document read as they do in its own language: a.b, not a["b"].
func asObjects(v Value) Value {
	if v.Kind == Map {
		v.Form = Object
	}
	for i := range v.Items() {
		v.Items()[i] = asObjects(v.Items()[i])
	}
	return v
}
