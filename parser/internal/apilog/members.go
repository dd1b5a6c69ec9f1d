package apilog

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the fields of a body that stand for a resource's own attributes, below whatever is wrapped around
// them. It enters no other map or list: the `enabled` of `encryption` is not the resource's.

// members holds an API object's fields by their plain names. A name with two values has an absent one.
type members map[string]value.Value

func (all members) set(name string, v value.Value) {
	if earlier, isTaken := all[name]; isTaken && !value.Equal(earlier, v) {
		v = value.Value{}
	}
	all[name] = v
}

func (all members) add(more members, overwrite bool) {
	for name, v := range more {
		if overwrite {
			delete(all, name)
		}
		all.set(name, v)
	}
}

// blockMembers returns the fields of a nested object. Azure keeps most under "properties".
func blockMembers(object value.Value) members {
	all := members{}
	for _, level := range []value.Value{object, object.Field("properties")} {
		for i, key := range level.Keys() {
			all.set(plainName(key), level.Items()[i])
		}
	}
	return all
}

func (o Object) membersOf(body value.Value) members {
	if manifestOf(o.State).Present() {
		return members{"object": body}
	}
	all, names := members{}, namesOf(o.State)
	var enter func(v value.Value, isInside bool)
	enter = func(v value.Value, isInside bool) {
		if v.Kind == value.List {
			if !isInside {
				enter(onlyElementNaming(v, names), false)
			}
			return
		}
		isInside = isInside || hasName(v, names)
		for i, key := range v.Keys() {
			name, item := plainName(key), v.Items()[i]
			all.set(name, item)
			switch {
			case item.Scalar() || isFreeMap(name):
			case name == "attribute":
				enter(asMap(item), true)
			case o.isWrapper(name, isInside) || (!isInside && holdsName(item, names)):
				enter(item, isInside)
			}
		}
	}
	enter(body, false)
	return all.withShortNames(o.Type)
}

// withShortNames adds the names that providers commonly give to fields, where no field has that name itself. A metric
// filter's filterPattern is its pattern, and a policyDocument is a policy.
func (all members) withShortNames(resourceType string) members {
	noun := resourceType[strings.LastIndexByte(resourceType, '_')+1:]
	short := members{}
	for name, v := range all {
		for _, shorter := range []string{strings.TrimPrefix(name, noun), strings.TrimSuffix(name, "document")} {
			if _, isTaken := all[shorter]; !isTaken && v.Scalar() {
				short.set(shorter, v)
			}
		}
	}
	all.add(short, false)
	return all
}

// isWrapper reports whether a field holds the resource itself: "properties", "GetQueueResult", or "subscription" for a
// google_pubsub_subscription.
func (o Object) isWrapper(name string, isInside bool) bool {
	if name == plainName("properties") {
		return true
	}
	isEnvelope := strings.HasSuffix(name, "response") || strings.HasSuffix(name, "result")
	return !isInside && name != "" && (isEnvelope || strings.HasSuffix(plainName(o.Type), name))
}

// isFreeMap reports whether the user chooses a map's keys, so that its "Name" is not the object's.
func isFreeMap(name string) bool { return name == "tag" || name == "label" || name == "annotation" }

// hasName reports whether one of an API object's own fields identifies it by one of the names.
func hasName(object value.Value, names []string) bool {
	for i, key := range object.Keys() {
		if !object.Items()[i].Scalar() || !slices.Contains(names, object.Items()[i].Text) {
			continue
		}
		endsKey := func(word string) bool { return strings.HasSuffix(plainName(key), word) }
		if slices.ContainsFunc([]string{"id", "identifier", "name", "arn", "url"}, endsKey) {
			return true
		}
	}
	return false
}

func holdsName(v value.Value, names []string) bool {
	if hasName(v, names) {
		return true
	}
	for i, item := range v.Items() {
		if (v.Kind == value.List || !isFreeMap(plainName(v.Keys()[i]))) && holdsName(item, names) {
			return true
		}
	}
	return false
}

// onlyElementNaming picks the object from a list that also holds its neighbours, as /app does /app-admin.
func onlyElementNaming(list value.Value, names []string) value.Value {
	var found []value.Value
	for _, item := range list.Items() {
		if holdsName(item, names) {
			found = append(found, item)
		}
	}
	if len(found) != 1 {
		return value.Value{}
	}
	return found[0]
}
