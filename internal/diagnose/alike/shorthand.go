package alike

import (
	"slices"

	"github.com/tftrace/tftrace/internal/value"
)

// OneElement is a value against the list that holds it alone: "s3:*" and ["s3:*"].
const OneElement Kind = "one-element-list"

var oneElement = Normalisation{
	Kind:          OneElement,
	Title:         "one value against a list of it",
	FalsePositive: "a change of type, or from a shell command to its arguments",
	Advice:        writeAsStored,
	wording:       "a list around a single value",
}

func single(v value.Value) bool { return v.Kind == value.List && len(v.Items()) == 1 && !v.Partial }

// unwrapped compares after one side lost its brackets. [null] and [{}] are not nothing.
func (m *matcher) unwrapped(prior, planned value.Value, format Kind) ([]Kind, bool) {
	if prior.Unset() || planned.Unset() {
		return nil, false
	}
	// Outside a document, an object in a list is a block.
	if format == "" && (!prior.Scalar() || !planned.Scalar()) {
		return nil, false
	}
	kinds, ok := m.match(prior, planned, format)
	return union(kinds, OneElement), ok
}

// Everyone is the two ways in which a policy names every principal: "*" and {"AWS": "*"}.
const Everyone Kind = "wildcard-principal"

var everyone = Normalisation{
	Kind:          Everyone,
	Title:         "same principal, written another way",
	FalsePositive: "a policy that is opened or closed to services",
	Advice:        writeAsStored,
	wording:       "the format of a wildcard principal",
}

func namesEveryone(short, long value.Value) bool {
	isWildcard := func(v value.Value) bool { return v.Kind == value.String && v.Text == "*" }
	if !isWildcard(short) || long.Partial || !slices.Equal(long.Keys(), []string{"AWS"}) {
		return false
	}
	accounts := long.Items()[0]
	return isWildcard(accounts) || (single(accounts) && isWildcard(accounts.Items()[0]))
}
