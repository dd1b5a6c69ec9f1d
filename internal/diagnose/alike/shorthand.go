package alike

import (
	"slices"

	"github.com/tftrace/tftrace/internal/value"
)

// OneElement is a value against the list that holds it alone: "s3:*" and ["s3:*"].
const OneElement Kind = "one-element-list"

var oneElement = Spelling{
	Kind:      OneElement,
	Title:     "one value against a list of it",
	LookAlike: "a change of type, or from a shell command to its arguments",
	Advice:    respell,
	wording:   "a list around a single value",
}

func single(v value.Value) bool { return v.Kind == value.List && len(v.Items) == 1 && !v.Partial }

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

var everyone = Spelling{
	Kind:      Everyone,
	Title:     "same principal, written another way",
	LookAlike: "a policy that is opened or closed to services",
	Advice:    respell,
	wording:   "the spelling of a wildcard principal",
}

func namesEveryone(short, long value.Value) bool {
	isWildcard := func(v value.Value) bool { return v.Kind == value.String && v.Text == "*" }
	if !isWildcard(short) || long.Partial || !slices.Equal(long.Keys, []string{"AWS"}) {
		return false
	}
	accounts := long.Items[0]
	return isWildcard(accounts) || (single(accounts) && isWildcard(accounts.Items[0]))
}
