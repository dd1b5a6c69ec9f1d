package redact

import "github.com/tftrace/tftrace/internal/value"

// APIValue is Value for what an API's request or response holds at a path. A string that is neither the prior nor the
// planned one there stays hidden even where the marks are known: the API may return in clear what the state holds only
// as a hash.
func (s Scope) APIValue(path value.Path, v, prior, planned value.Value) value.Value {
	if s.showValues {
		return s.Value(path, v)
	}
	return hideOtherStrings(s.Value(path, v), prior, planned)
}

func hideOtherStrings(v, prior, planned value.Value) value.Value {
	if v.Kind == value.String && v.Text != "" && v.Text != prior.Text && v.Text != planned.Text {
		return hidden
	}
	stepTo := v.Steps(nil)
	return v.MapItems(func(i int, item value.Value) value.Value {
		step := value.Path{stepTo(i)}
		return hideOtherStrings(item, prior.At(step), planned.At(step))
	})
}
