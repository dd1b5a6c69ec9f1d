package redact

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Scope is the policy for one resource's values.
type Scope struct {
	*Policy
	marks      *marks
	marksKnown bool
	// showStrings is set where strings that are not known to be secret may be printed.
	showStrings bool
	// printed holds what Terraform's own plan showed of the resource, which may be printed again.
	printed *printedValues
	// inDocument is set within a JSON string, where a number is as much a part of the string as a word is.
	inDocument bool
}

var (
	sensitive = value.Value{Kind: value.Masked, Text: Sensitive}
	hidden    = value.Value{Kind: value.Masked, Text: Hidden}
)

// Scope returns the policy for a resource.
func (p *Policy) Scope(resource *evidence.Resource) Scope {
	return p.scope(resource, possiblyWriteOnly)
}

func (p *Policy) scope(resource *evidence.Resource, isWriteOnly writeOnlyRule) Scope {
	s := Scope{Policy: p, marks: &marks{}, showStrings: p.showValues}
	if detail := resource.Detail; detail != nil {
		s.marksKnown = detail.MarksKnown
		if p.ShowUnmarked {
			onlyPrinted := detail.FromPlanText() && detail.Directory == nil
			s.showStrings = s.showStrings || detail.AllMarksKnown() || onlyPrinted
			s.printed = newPrintedValues(detail.Printed)
			if detail.FromPlanText() && !onlyPrinted {
				s.printed = newPrintedValues(&detail.States)
			}
		}
		for _, mark := range detail.Marks() {
			s.marks.add(mark)
		}
		// A recording has the schema, and no write-only value.
		if detail.Schema == nil {
			for _, states := range everyCall(detail) {
				s.marks.addWriteOnly(states, isWriteOnly)
			}
		}
	}
	for _, note := range slices.Concat(resource.RefreshNotes, resource.ApplyNotes) {
		if note.Sensitive {
			s.marks.add(note.Path)
		}
	}
	return s
}

// everyCall returns a resource's states, and those of each call that may be its own.
func everyCall(detail *evidence.Detail) []evidence.States {
	calls := []evidence.States{detail.States}
	if beside := detail.Directory; beside != nil {
		calls = append(calls, evidence.States{Stored: beside.Stored, Proposed: beside.Written})
	}
	if api := detail.API; api != nil {
		calls = append(calls, evidence.States{Stored: api.Sent, Upgraded: api.Answered, Proposed: api.Read})
	}
	for _, candidate := range detail.Candidates {
		calls = append(calls, candidate.States)
	}
	return calls
}

func (s Scope) isSecretAt(path value.Path) bool {
	for i, step := range path {
		isSecretName := s.isSecretKey
		if i == 0 && !s.inDocument {
			isSecretName = s.isSecretAttribute
		}
		if step.Named() && isSecretName(step.Name) {
			return true
		}
	}
	return s.marks.over(path) >= 0
}

// Path returns a path as it may be printed. One that leads into a marked value ends there, since its keys are secret
// too.
func (s Scope) Path(path value.Path) value.Path {
	if length := s.marks.over(path); length > 0 {
		path = path[:length]
	}
	path = slices.Clone(path)
	for i := range path {
		if path[i].Named() && (i > 0 || s.inDocument) {
			path[i].Name = s.Name(path[i].Name)
		}
	}
	return path
}

// Value returns the value at a path with each secret and each hidden string masked.
func (s Scope) Value(path value.Path, v value.Value) value.Value {
	return s.mask(path, v, s.showStrings)
}

func (s Scope) mask(path value.Path, v value.Value, show bool) value.Value {
	switch {
	case v.Kind < value.Masked:
		return v
	case v.Kind == value.Masked || s.marks.over(path) >= 0:
		return sensitive
	case v.Empty() || v.Kind == value.Bool:
		return v
	case v.Kind == value.List || v.Kind == value.Map:
		return s.maskItems(path, v, show)
	case s.isSecretAt(path) || s.repeatsSecret(v):
		return sensitive
	case show || s.isPlainNumber(v) || s.printed.has(path, v):
		return v
	default:
		return hidden
	}
}

// isPlainNumber leaves out a number within a JSON string, unless the marks say that the string is no secret.
func (s Scope) isPlainNumber(v value.Value) bool {
	return v.Kind == value.Number && (!s.inDocument || s.marksKnown)
}

func (s Scope) maskItems(path value.Path, v value.Value, show bool) value.Value {
	stepTo := v.Steps(path)
	items := make([]value.Value, len(v.Items()))
	at := path.Child(value.Step{})
	for i, item := range v.Items() {
		if v.Kind == value.Map && len(path) > 0 && s.Name(v.Keys()[i]) != v.Keys()[i] {
			return sensitive
		}
		at[len(path)] = stepTo(i)
		if mark := s.marks.over(at); mark >= 0 && mark <= len(path) {
			return sensitive
		}
		items[i] = s.mask(at, item, show)
	}
	return v.WithItems(items)
}

func (s Scope) repeatsSecret(v value.Value) bool {
	if v.Kind == value.Number {
		return len(v.Text) >= shortPrefix && s.secrets.exact[v.Text]
	}
	if v.Kind == value.String && len(v.Text) >= longText {
		return s.longTextHoldsSecret(v.Text)
	}
	return s.searchForSecret(v)
}

// longText is the length from which a string is searched only once, though each stage of a resource repeats it.
const longText = 128

func (p *Policy) searchForSecret(v value.Value) bool {
	if p.secrets.within(v.Text) {
		return true
	}
	// Escapes within JSON would keep a secret from being found in the text.
	content, isJSON := v.Content()
	return isJSON && Scope{Policy: p, inDocument: true}.mask(value.Attr("document"), content,
		true).Contains(value.Masked)
}

// Document returns the policy for the paths and values within one of the resource's JSON strings.
func (s Scope) Document() Scope {
	return Scope{Policy: s.Policy, marksKnown: s.marksKnown, showStrings: s.showStrings, printed: s.printed,
		inDocument: true}
}

// HoldsSecret reports whether the value at a path, or any part of it, may never be printed.
func (s Scope) HoldsSecret(path value.Path, v value.Value) bool {
	return s.mask(path, v, true).Contains(value.Masked)
}

// IsSecret reports whether the value at a path may never be printed.
func (s Scope) IsSecret(path value.Path, v value.Value) bool {
	return s.mask(path, v, true).Kind == value.Masked
}
