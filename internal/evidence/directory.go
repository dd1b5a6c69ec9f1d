package evidence

import "github.com/tftrace/tftrace/internal/value"

// Directory is what the state file and the configuration beside a log say of one object. The log shows neither what the
// refresh read nor whether the configuration was edited since, so nothing here is proof.
type Directory struct {
	// Stored is the object in the state file. It is absent where the provider upgraded the object's schema.
	Stored value.Value
	// Written holds the arguments and nested blocks of the resource's block, evaluated. What cannot be evaluated, or is
	// under ignore_changes, is absent. Each block has the Form Object, and nested blocks stand in a list.
	Written value.Value
	// NewMarks are the sensitive paths of Written whose attribute has no mark in the state. LostMarks are the entries
	// of maps that only the state marks, which no schema can do.
	NewMarks, LostMarks []value.Path
	// Tainted is set for an object that the state file calls so.
	Tainted bool
}

// StoredBeside returns the object in the state file beside the log, or an absent value.
func (d *Detail) StoredBeside() value.Value {
	if d == nil || d.Directory == nil {
		return value.Value{}
	}
	return d.Directory.Stored
}
