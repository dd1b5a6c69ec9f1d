package document

import (
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// Literal writes a value on one line, much as Terraform does. What is no value stands in parentheses.
func Literal(v redact.Value) string {
	if v.Excerpt != "" {
		return text.Escape(strconv.Quote(v.Excerpt))
	}
	var line strings.Builder
	writeLiteral(&line, v.Value)
	return text.Escape(line.String())
}

func writeLiteral(line *strings.Builder, v value.Value) {
	switch v.Kind {
	case value.Absent:
		line.WriteString("(not in the evidence)")
	case value.Missing:
		line.WriteString("(missing)")
	case value.Null:
		line.WriteString("null")
	case value.Unknown:
		line.WriteString("(known after apply)")
	case value.Masked:
		line.WriteString("(" + WhyRedacted(v) + ")")
	case value.Bool, value.Number:
		line.WriteString(v.Text)
	case value.String:
		line.WriteString(strconv.Quote(v.Text))
	case value.Document:
		line.WriteString("jsonencode(")
		writeLiteral(line, v.Items()[0])
		line.WriteString(")")
	case value.List:
		writeItems(line, v, "[", "]")
	case value.Map:
		writeItems(line, v, "{", "}")
	}
}

// WhyRedacted says why a masked value is not shown. It never repeats the value's own text.
func WhyRedacted(masked value.Value) string {
	if masked.Text == redact.Hidden {
		return redact.Hidden
	}
	return redact.Sensitive
}

func writeItems(line *strings.Builder, container value.Value, opening, closing string) {
	line.WriteString(opening)
	separator := ""
	for i, item := range container.Items() {
		if item.Kind == value.Missing {
			continue
		}
		line.WriteString(separator)
		if container.Kind == value.Map {
			key := container.Keys()[i]
			if !value.IsIdentifier(key) {
				key = strconv.Quote(key)
			}
			line.WriteString(key + " = ")
		}
		writeLiteral(line, item)
		separator = ", "
	}
	if container.Partial {
		line.WriteString(separator + text.Ellipsis)
	}
	line.WriteString(closing)
}
