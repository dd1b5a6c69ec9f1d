package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/document"
)

// The causes of a value that the configuration asks for.
const (
	ConfigEdit document.Cause = "config-edit"
	DataValue  document.Cause = "data-source-value"
	Inherited  document.Cause = "default-or-inherited"
)

// configEdit is what remains when no other rule has an explanation.
var configEdit = Rule{
	Cause: ConfigEdit, Title: "the configuration asks for it",
	LookAlike: "a value that the API does not keep as it was sent",
	Advice:    Advice{Text: "Review it as an edit. If nobody made one, look at the variables, files and data sources behind `{path}`."},
	root: func(_ change, d *Difference) Judgement {
		switch {
		case d.edited == evidence.Yes:
			return asked("The configuration has another value than in the earlier run.")
		case d.refreshed == evidence.Yes:
			return asked("The configuration asks for a new value, and the remote one has changed too.")
		case d.Planned.Unset():
			return asked("The state has a value that the configuration does not set, and the plan removes it. " +
				"If it was never set, the API filled it in, and it will be back after an apply.")
		default:
			return asked("The refresh left the value as it was, and the configuration asks for another. The provider only plans what it is given.")
		}
	},
}

var dataValue = Rule{
	Cause: DataValue, Title: "a data source gives another value",
	LookAlike: "an edit of the same argument",
	Advice:    Advice{Text: "See why the data source behind `{path}` gives another value. This resource's provider is not at fault."},
	root: func(c change, d *Difference) Judgement {
		refersToAnything := len(c.detail.Arguments[d.Path.Top()]) > 0
		if d.Planned.Unset() || !refersToAnything || !slices.ContainsFunc(c.sourcesOf(d), address.Config.IsData) {
			return silent
		}
		return asked("The argument draws on a data source, and it or the configuration now gives another value. " +
			"The provider only plans what it is given.")
	},
}

var inherited = Rule{
	Cause: Inherited, Title: "a default or an inherited value",
	LookAlike: "a default that the provider has changed",
	Advice:    Advice{Text: "Review the provider block, and any argument that was removed. To keep the old value, set it."},
	root: func(_ change, d *Difference) Judgement {
		if !plansOwnValue(d) || d.refreshed != evidence.No {
			return silent
		}
		return asked("The resource's block does not set the value. It comes from the provider's block, " +
			"or an argument was removed and its default returns.")
	},
}

// plansOwnValue reports whether the provider plans a value that the resource's block does not set.
func plansOwnValue(d *Difference) bool {
	return d.configured == evidence.No && !d.Planned.Unset() && !d.Planned.Empty()
}
