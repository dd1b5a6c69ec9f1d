package report

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file redacts the errors in which core blames a provider during an apply.

func (c composer) rejections(onlyProvider string) []document.Rejection {
	var rejections []document.Rejection
	for _, rejected := range c.run.Rejections {
		if onlyProvider == "" || rejected.Provider.Named(onlyProvider) {
			rejections = append(rejections, c.rejection(diagnose.ExplainRejection(rejected)))
		}
	}
	return rejections
}

func (c composer) rejection(r diagnose.Rejection) document.Rejection {
	scope := newRejectionScope(c.policy, r)
	rejection := document.Rejection{
		Kind: r.Kind, Address: c.policy.Address(r.Address), Unit: c.policy.Name(c.run.Unit), Action: r.Action,
		Provider: r.Provider, ProviderVersion: r.ProviderVersion, Vanished: r.Vanished,
		Config:      scope.values.Value(nil, r.Config),
		Fix:         strings.ReplaceAll(r.Fix(), "{tool}", c.run.Tool.Command()),
		ProviderFix: r.ProviderFix(),
	}
	listed := map[string]bool{}
	for _, m := range r.Mismatches {
		// The paths within one secret are one path.
		if mismatch := scope.mismatch(m); !listed[mismatch.Path.String()] {
			listed[mismatch.Path.String()] = true
			rejection.Mismatches = append(rejection.Mismatches, mismatch)
		}
	}
	for _, path := range r.Possible {
		rejection.Possible = append(rejection.Possible, scope.values.Path(path).String())
	}
	for _, problem := range r.Problems {
		where := scope.values.Path(problem.Path).String()
		rejection.Problems = append(rejection.Problems, text.Join(": ", where, c.policy.Error(problem.Words)))
	}
	rejection.Possible, rejection.Problems = slices.Compact(rejection.Possible), slices.Compact(rejection.Problems)
	return rejection
}

// rejectionScope tells two kinds of secret apart. Core calls a whole attribute sensitive when any value in it is, so no
// value in it is printed. The names in it are, where it is an object and not itself marked.
type rejectionScope struct {
	values, marked redact.Scope
	planned        value.Value
}

func newRejectionScope(policy *redact.Policy, r diagnose.Rejection) rejectionScope {
	resource := r.WithValues()
	withoutErrors := *resource
	withoutErrors.ApplyNotes = nil
	return rejectionScope{policy.Scope(resource), policy.Scope(&withoutErrors), r.Planned}
}

func (s rejectionScope) path(path value.Path) value.Path {
	printed := s.values.Path(path)
	for len(printed) < len(path) && s.showsNamesIn(path[:len(printed)]) {
		printed = s.marked.Path(path[:len(printed)+1])
	}
	return printed
}

func (s rejectionScope) showsNamesIn(path value.Path) bool {
	container := s.planned.At(path)
	if s.marked.IsSecret(path, value.ListOf()) {
		return false
	}
	stepTo := container.Steps(path)
	for i := range container.Items() {
		// This text is nobody's secret, so only the place can make it one.
		if s.marked.IsSecret(path.Child(stepTo(i)), value.Str("\x00")) {
			return true
		}
	}
	return container.Kind == value.List || diagnose.IsObject(container)
}

func (s rejectionScope) mismatch(m diagnose.Mismatch) document.Mismatch {
	mismatch := document.Mismatch{Path: s.path(m.Path), Description: m.Equivalence.Description}
	if m.Words != "" {
		mismatch.Description = s.values.Error(m.Words)
	}
	normalisation := normalisationOf(
		diagnose.Difference{Prior: m.Planned, Planned: m.Returned, Equivalence: m.Equivalence})
	side := func(v value.Value) redact.Value {
		if len(mismatch.Path) < len(m.Path) || (m.FromError && v.Kind > value.Masked) {
			return redact.Value{Value: value.Value{Kind: value.Masked, Text: redact.Sensitive}}
		}
		return s.values.Side(m.Path, v, normalisation)
	}
	mismatch.Planned, mismatch.Returned = side(m.Planned), side(m.Returned)
	return mismatch
}

type jsonRejection struct {
	Kind            evidence.RejectionKind `json:"kind"`
	Address         address.Instance       `json:"address"`
	Unit            *string                `json:"unit"`
	Provider        *string                `json:"provider"`
	ProviderVersion *string                `json:"provider_version"`
	Vanished        bool                   `json:"object_absent"`
	Attributes      []jsonMismatch         `json:"attributes"`
	Problems        []string               `json:"problems"`
	NextStep        string                 `json:"next_step"`
}

type jsonMismatch struct {
	Path        string   `json:"path"`
	Planned     jsonSide `json:"planned"`
	Returned    jsonSide `json:"returned"`
	Description *string  `json:"description"`
}

func jsonRejectionOf(r document.Rejection) jsonRejection {
	attributes := each(r.Mismatches, func(m document.Mismatch) jsonMismatch {
		return jsonMismatch{m.Path.String(), jsonSideOf(m.Planned), jsonSideOf(m.Returned), orNull(m.Description)}
	})
	return jsonRejection{
		r.Kind, r.Address, orNull(r.Unit), orNull(string(r.Provider)), orNull(r.ProviderVersion), r.Vanished,
		attributes, orEmpty(r.Problems), r.Fix,
	}
}
