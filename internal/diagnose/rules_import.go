package diagnose

import "github.com/tftrace/tftrace/internal/evidence"

// ImportMismatch is the cause of a difference in an object that this plan imports. It was never applied, so nobody
// edited it.
const ImportMismatch Cause = "import-mismatch"

var importMismatch = Rule{
	Cause: ImportMismatch, Title: "the configuration differs from the object that is imported",
	Advice: Advice{Text: "To import the object as it is, write `{path}` as the provider reads it{value}."},
	Remedy: Remedy{Confirm: ByAdvice},
	matchAttribute: func(c change, d *Difference) Result {
		switch {
		case !c.resource.Imported:
			return noMatch
		case !onlyAddsOrDrops(d) && d.configured != evidence.No:
			return realChange("This plan imports the object, and the configuration asks for another value than it has.")
		case d.edited == evidence.No:
			return noMatch
		default:
			return unknown("This plan imports the object, and only one of it and the configuration has the value.")
		}
	},
}
