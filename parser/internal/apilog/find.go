package apilog

import (
	"slices"

	"github.com/tftrace/tftrace/internal/value"
)

// Object is a resource instance to look for.
type Object struct {
	// Type is the resource's, and Provider the provider's, such as "aws".
	Type, Provider string
	// State gives its id and name. Shape has the attributes to look for, as Shape returns them.
	State, Shape value.Value
}

// Values are what the messages hold of an object's attributes. Each is a partial state, or absent.
type Values struct{ Sent, Answered value.Value }

// Read returns what the API answered for each object before any apply.
func (l *Log) Read(objects []Object) []Values { return l.find(objects, false) }

// Applied returns what the apply sent for each object, and what the API answered after that.
func (l *Log) Applied(objects []Object) []Values { return l.find(objects, true) }

func (l *Log) find(objects []Object, applying bool) []Values {
	var withCall, others []*message
	for _, m := range l.messages {
		switch {
		case m.applying != applying:
		case m.call != "":
			withCall = append(withCall, m)
		case applying || m.isResponse:
			others = append(others, m)
		}
	}
	calls, claims := matchByCall(withCall, objects), matchByIdentity(others, objects)
	found := make([]Values, len(objects))
	for i, object := range objects {
		if len(calls[i]) > 0 {
			found[i] = object.fromCall(calls[i], applying)
		} else if len(claims[i]) > 0 {
			found[i] = object.fromClaims(claims[i], applying)
		}
	}
	return found
}

// fromCall joins the responses of a call, which each hold some of the attributes. During an apply the later one counts.
func (o Object) fromCall(call []*message, applying bool) Values {
	sent, answered := members{}, members{}
	for _, m := range call {
		switch {
		case m.isResponse:
			answered.add(o.membersOf(decode(m.body)), applying)
		case applying:
			sent.add(o.membersOf(decode(m.body)), true)
		}
	}
	return Values{Sent: convertState(o.Shape, sent), Answered: convertState(o.Shape, answered)}
}

// fromClaims reads messages that each hold the whole object.
func (o Object) fromClaims(claims []claim, applying bool) Values {
	if !applying {
		// A kubernetes object may be read several times. Two accounts or clusters may also each have one of the id.
		answered := members{}
		for _, c := range slices.CompactFunc(claims, func(a, b claim) bool { return a.text == b.text }) {
			answered.add(o.membersOf(decode(c.text)), false)
		}
		return Values{Answered: convertState(o.Shape, answered)}
	}
	var found Values
	for _, c := range slices.Backward(claims) {
		switch {
		case !c.isResponse:
			found.Sent = convertState(o.Shape, o.membersOf(decode(c.text)))
			found.Answered = withDropped(found.Sent, found.Answered)
			return found
		case !found.Answered.Present():
			found.Answered = convertState(o.Shape, o.membersOf(decode(c.text)))
		}
	}
	return Values{}
}

// withDropped marks as missing the fields that a request held and its response lacks. Only such a field is known to
// have that name in the API.
func withDropped(sent, answered value.Value) value.Value {
	switch {
	case sent.Kind != answered.Kind:
		return answered
	case sent.Kind == value.List && len(sent.Items()) == len(answered.Items()):
		return answered.MapItems(func(i int, item value.Value) value.Value { return withDropped(sent.Items()[i], item) })
	case sent.Kind != value.Map:
		return answered
	}
	entries := map[string]value.Value{}
	for i, key := range answered.Keys() {
		entries[key] = withDropped(sent.Field(key), answered.Items()[i])
	}
	for i, key := range sent.Keys() {
		// Many APIs leave out false, 0 and "".
		if _, isListed := entries[key]; !isListed && sent.Items()[i].Present() && !sent.Items()[i].Zero() {
			entries[key] = value.Of(value.Missing)
		}
	}
	return partialMap(entries)
}
