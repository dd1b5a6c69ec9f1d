package alike

import "github.com/tftrace/tftrace/internal/value"

// Emptiness is null on one side, and "", [] or {} on the other.
const Emptiness Kind = "null-vs-empty"

// emptiness has no advice here: its rule also weighs the stage that made the values differ.
var emptiness = Normalisation{Kind: Emptiness, wording: "null against empty"}

func nullAndEmpty(unset, empty value.Value, format Kind) bool {
	switch {
	case !empty.Empty() || empty.Partial:
		return false
	case format == "":
		// An object without attributes is a block, whose presence is its meaning.
		return unset.Kind == value.Null && empty.Form != value.Object
	default:
		keyLeftOut := unset.Kind == value.Missing && empty.Kind != value.Map
		return unset.Kind == value.Null || keyLeftOut
	}
}
