package repro

import (
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the few words of the user's that the diff needs, and lists them.

// setKeptForm replaces all secrets in one way.
func (d *anonymiser) setKeptForm(form keptForm) {
	for _, attribute := range d.secrets {
		d.keptForms[attribute] = form
	}
}

// anonymise replaces as many words as it can while the provider still plans the same diff. It fails if the diff needs
// a real secret.
func (d *anonymiser) anonymise(s testCase, keepsDiff diffCheck) (anonymised testCase, ok bool) {
	try := func() bool {
		candidate, same := keepsDiff(d.apply(s))
		if same {
			anonymised = candidate
		}
		return same
	}
	keep := func(words []string, kept bool) {
		for _, word := range words {
			d.kept[word] = kept
		}
	}
	keep(d.words, true)
	if !d.chooseKeptForms(try) {
		keep(d.words, false)
		return testCase{}, false
	}
	asManyAsPossible(d.words, func(group []string) bool {
		keep(group, false)
		same := try()
		keep(group, !same)
		return same
	})
	return anonymised, true
}

// chooseKeptForms finds the lowest keptForm under which the diff stays, and then lowers it further for each attribute.
func (d *anonymiser) chooseKeptForms(try func() bool) bool {
	for needed := keepNothing; needed <= keepFormat; needed++ {
		d.setKeptForm(needed)
		if !try() {
			continue
		}
		for _, attribute := range slices.Sorted(maps.Keys(d.keptForms)) {
			for d.keptForms[attribute] = keepNothing; d.keptForms[attribute] < needed && !try(); {
				d.keptForms[attribute]++
			}
		}
		return true
	}
	return false
}

// Kept is something of the user's that is in the directory, because the diff is lost without it.
type Kept struct {
	// Where is the path of a value in the directory, and What says what stayed of it.
	Where, What string
}

// listKept lists what the anonymised test case still has of the user's.
func (d *anonymiser) listKept(s testCase) []Kept {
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
				note(at, strings.Join(v.Keys(), " "))
			}
			return true
		})
	}
	var list []Kept
	for _, where := range slices.Sorted(maps.Keys(byPath)) {
		list = append(list, Kept{where, strings.Join(byPath[where], ", ")})
	}
	for _, attribute := range slices.Sorted(maps.Keys(d.keptForms)) {
		switch d.keptForms[attribute] {
		case keepLayout:
			const layout = "the layout of a secret (structure, blanks and units), and none of its text"
			list = append(list, Kept{attribute, layout})
		case keepFormat:
			const format = "the length, letter case and punctuation of a secret, and any URL scheme"
			list = append(list, Kept{attribute, format})
		}
	}
	return list
}
