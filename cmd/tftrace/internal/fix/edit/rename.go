package edit

import (
	"github.com/tftrace/tftrace/internal/config"
)

// Rename returns the edit that gives one of a resource's own arguments another name. Its error is a *NotEditableError.
func Rename(r config.Resource, from, to string) ([]Edit, error) {
	if !r.Block.Exists() {
		return nil, &NotEditableError{Reason: isNotFound}
	}
	w := &rewriter{Tree: r.Tree}
	in, body, failure := w.body(r.Block)
	if failure != nil {
		return nil, failure
	}
	argument := body.Attributes[from]
	// An override file may set either name, and a second argument of the new one would not parse.
	if argument == nil || len(r.Block.Parts) > 1 || body.Attributes[to] != nil {
		return nil, &NotEditableError{isNotAlone, config.HeaderOf(r.Block)}
	}
	// The edit covers the value too, so that whatever refers to the attribute counts as a use.
	line := assignment(to, string(in.Content[in.skipBlanks(argument.EqualsRange.End.Byte):argument.SrcRange.End.Byte]),
		argument.NameRange, argument.EqualsRange.Start.Byte)
	return []Edit{in.replacement(argument.SrcRange, line)}, nil
}
