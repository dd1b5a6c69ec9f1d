package evidence

import "github.com/tftrace/tftrace/internal/value"

// API is what the provider's logged requests and responses hold of an object. Each value is a partial state, or absent:
// it has only the attributes whose names were found in the API's own. None of it is proof.
type API struct {
	// Read is what the API answered to this plan's refresh.
	Read value.Value
	// Sent is what the object's last apply sent, and Answered what the API returned after that. A field that the
	// request held and the response lacks is Missing in it.
	Sent, Answered value.Value
}

// API returns what the API's messages hold of the object, if anything.
func (r *Resource) API() API {
	if r.Detail == nil || r.Detail.API == nil {
		return API{}
	}
	return *r.Detail.API
}

// LastAnswer returns each value as the refresh's response has it, or else as the last apply's had.
func (a API) LastAnswer() value.Value { return filledIn(a.Read, a.Answered) }

func filledIn(later, earlier value.Value) value.Value {
	switch {
	case later.Kind == value.Map && earlier.Kind == value.Map:
		keys := value.UnionKeys(later, earlier)
		items := make([]value.Value, len(keys))
		for i, key := range keys {
			items[i] = filledIn(later.Field(key), earlier.Field(key))
		}
		return later.WithEntries(keys, items)
	case later.Kind == value.List && len(later.Items()) == len(earlier.Items()):
		return later.MapItems(func(i int, item value.Value) value.Value { return filledIn(item, earlier.Items()[i]) })
	default:
		return later.Or(earlier)
	}
}

// At narrows all three values to a path. It returns nil where none is in the evidence.
func (a API) At(path value.Path) *API {
	if !a.Read.Present() && !a.Sent.Present() && !a.Answered.Present() {
		return nil
	}
	at := API{Read: a.Read.At(path), Sent: a.Sent.At(path), Answered: a.Answered.At(path)}
	if !at.Sent.Present() && !at.LastAnswer().Present() {
		return nil
	}
	return &at
}
