package repro

import (
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the least of the user's strings that the diff needs, and lists it.

// setLikeness replaces all secrets in one way.
func (d *disguise) setLikeness(like likeness) {
	for _, attribute := range d.secrets {
		d.likenesses[attribute] = like
	}
}

// fit keeps the least of the user's strings with which the diff holds. It fails when no stand-in for the secrets keeps the diff.
func (d *disguise) fit(s specimen, holds judge) (fitted specimen, ok bool) {
	try := func() bool {
		candidate, same := holds(d.apply(s))
		if same {
			fitted = candidate
		}
		return same
	}
	keep := func(words []string, kept bool) {
		for _, word := range words {
			d.kept[word] = kept
		}
	}
	keep(d.words, true)
	if !d.fitSecrets(try) {
		keep(d.words, false)
		return specimen{}, false
	}
	asManyAsPossible(d.words, func(group []string) bool {
		keep(group, false)
		same := try()
		keep(group, !same)
		return same
	})
	return fitted, true
}

// fitSecrets finds the least likeness that serves all secrets, and then each attribute whose secrets need less.
func (d *disguise) fitSecrets(try func() bool) bool {
	for needed := opaque; needed <= shaped; needed++ {
		d.setLikeness(needed)
		if !try() {
			continue
		}
		for _, attribute := range slices.Sorted(maps.Keys(d.likenesses)) {
			for d.likenesses[attribute] = opaque; d.likenesses[attribute] < needed && !try(); {
				d.likenesses[attribute]++
			}
		}
		return true
	}
	return false
}

// Stayed is something of the user's that is in the folder, because the diff is lost without it.
type Stayed struct {
	// Where is the path of a value in the folder, and What says what stayed of it.
	Where, What string
}

// stayed lists what the disguised specimen still has of the user's.
func (d *disguise) stayed(s specimen) []Stayed {
	byPath := map[string][]string{}
	note := func(path value.Path, text string) {
		where := path.String()
		for _, word := range wordOrEscape.FindAllString(text, -1) {
			if quoted := `"` + word + `"`; d.kept[strings.ToLower(word)] && !slices.Contains(byPath[where], quoted) {
				byPath[where] = append(byPath[where], quoted)
			}
		}
	}
	for _, named := range s.values() {
		var top value.Path
		if named.label != "" {
			top = value.Attr(named.label)
		}
		named.value.Walk(func(path value.Path, v value.Value) bool {
			at := slices.Concat(top, path)
			note(at, v.Text)
			if v.Form != value.Object {
				note(at, strings.Join(v.Keys, " "))
			}
			return true
		})
	}
	var list []Stayed
	for _, where := range slices.Sorted(maps.Keys(byPath)) {
		list = append(list, Stayed{where, strings.Join(byPath[where], ", ")})
	}
	for _, attribute := range slices.Sorted(maps.Keys(d.likenesses)) {
		switch d.likenesses[attribute] {
		case outlined:
			list = append(list, Stayed{attribute, "the layout of a secret (structure, blanks and units), and none of its text"})
		case shaped:
			list = append(list, Stayed{attribute, "the length, letter case and punctuation of a secret, and any URL scheme"})
		}
	}
	return list
}
