package value

import (
	"strings"

	"github.com/tidwall/gjson"
)

// FromNode is FromJSON for a part of a larger text that is known to be valid. What it cannot decode is absent.
func FromNode(node gjson.Result) Value {
	// Each value takes at least two bytes, so only a long text needs counting.
	tooMany := len(node.Raw) > MaxNodes && strings.Count(node.Raw, ",") > MaxNodes
	if !node.Exists() || tooMany {
		return Value{}
	}
	if v, ok := fromJSON(node, 0); ok {
		return v
	}
	return Value{}
}
