package recorder

import (
	"strings"

	"github.com/tidwall/gjson"
)

// leaks finds the sensitive strings that the resources hold anyway. Such a string may have lost its mark
// on the way, as in tags_all, and a report must still know to hide it. No other variable or output is kept.
type leaks struct{ changes, drift string }

// of returns the leaked strings within the values, as a JSON array; "" if there are none.
func (l leaks) of(values ...gjson.Result) string {
	var leaked []string
	for _, secret := range values {
		for _, quoted := range quotedStrings(secret) {
			text := quoted[1 : len(quoted)-1]
			if strings.Contains(l.changes, text) || strings.Contains(l.drift, text) {
				leaked = append(leaked, quoted)
			}
		}
	}
	if leaked == nil {
		return ""
	}
	return "[" + strings.Join(leaked, ",") + "]"
}

func (l leaks) appendVariables(out []byte, variables, declarations gjson.Result) []byte {
	declared := declarations.Map()
	return appendObject(out, variables, func(out []byte, name string, variable gjson.Result) []byte {
		if !declared[name].Get("sensitive").Bool() {
			return nil
		}
		if leaked := l.of(variable); leaked != "" {
			return append(out, `{"value":`+leaked+`}`...)
		}
		return nil
	})
}

func (l leaks) appendOutputs(out []byte, outputs gjson.Result) []byte {
	return appendObject(out, outputs, func(out []byte, _ string, output gjson.Result) []byte {
		if output.Get("before_sensitive").Type != gjson.True && output.Get("after_sensitive").Type != gjson.True {
			return nil
		}
		if leaked := l.of(output.Get("before"), output.Get("after")); leaked != "" {
			return append(out, `{"after_sensitive":true,"after":`+leaked+`}`...)
		}
		return nil
	})
}

// quotedStrings returns every string within a value, as the JSON writes it.
func quotedStrings(node gjson.Result) []string {
	if node.Type == gjson.String {
		return []string{node.Raw}
	}
	var found []string
	if node.Type == gjson.JSON {
		for _, inner := range node.ForEach {
			found = append(found, quotedStrings(inner)...)
		}
	}
	return found
}
