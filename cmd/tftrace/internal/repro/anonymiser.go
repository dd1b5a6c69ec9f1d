package repro

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

// This file takes the user's secrets, names and ids out of a test case. It goes by the text of a string and not by
// its place, so that equal strings stay equal.

// anonymiser replaces every secret, and every other word that is neither public nor kept.
type anonymiser struct {
	scope redact.Scope
	// Without marksKnown, the user may have marked any string sensitive, so each counts as a secret.
	marksKnown bool
	// secrets maps each secret to the attribute that it was first found in, and keptForms says how that one's are
	// replaced.
	secrets      map[string]string
	keptForms    map[string]keptForm
	placeholders *placeholders

	// words are those to replace, in the order in which they stand, so that those of one string are tried together.
	words      []string
	dictionary *dictionary
	public     map[string]bool
	// kept are the words without which the diff is lost.
	kept map[string]bool
}

// minIDDigits is the number of digits from which a number may be an id.
const minIDDigits = 6

// newAnonymiser learns the test case's secrets and words. names are the schema's, whose words are no secret of the
// user's.
func newAnonymiser(s testCase, scope redact.Scope, marksKnown bool, names []string) *anonymiser {
	d := &anonymiser{
		scope: scope, marksKnown: marksKnown,
		secrets: map[string]string{}, keptForms: map[string]keptForm{}, placeholders: newPlaceholders(),
		dictionary: newDictionary(), public: map[string]bool{}, kept: map[string]bool{},
	}
	for _, word := range wordsOf(publicWords + " " + strings.Join(names, " ")) {
		d.public[word] = true
		d.dictionary.taken[word] = true
	}
	for _, named := range s.values() {
		if named.label == "" {
			d.learnObject(*named.value)
		} else {
			d.findSecrets(scope.Document(), named.label, value.Attr(named.label), *named.value)
		}
	}
	for secret := range d.secrets {
		for _, word := range wordsOf(secret) {
			d.placeholders.words.taken[word] = true
		}
	}
	d.rewrite(s, func(word string) string {
		if !d.dictionary.taken[word] && !isTrivial(word) {
			d.words = append(d.words, word)
		}
		d.dictionary.taken[word] = true
		return word
	})
	d.pairAmounts(s.state, s.config)
	return d
}

// learnObject learns the secrets in one state of the resource.
func (d *anonymiser) learnObject(object value.Value) {
	for i, name := range object.Keys() {
		d.findSecrets(d.scope, name, value.Attr(name), object.Items()[i])
	}
}

func wordsOf(text string) []string {
	var words []string
	eachWord(text, func(word string) string {
		words = append(words, word)
		return word
	})
	return words
}

// findSecrets learns the secrets within the value at a path. Of a document that merely holds some, only those parts
// are secret.
func (d *anonymiser) findSecrets(scope redact.Scope, attribute string, path value.Path, v value.Value) {
	learn := func(text string) {
		if d.secrets[text] == "" {
			d.secrets[text] = attribute
		}
	}
	// This text is nobody's secret, so only the place can make it one.
	placeIsSecret := scope.IsSecret(path, value.Str("\x00"))
	if content, isJSON := v.Content(); isJSON && !placeIsSecret && scope.Known(v.Text) != redact.Placeholder {
		d.findSecrets(scope.Document(), attribute, value.Attr("document"), content)
		return
	}
	if v.Kind == value.String || v.Kind == value.Number {
		mayBeMarked := !d.marksKnown && v.Kind == value.String && v.Text != ""
		if mayBeMarked || scope.IsSecret(path, v) {
			learn(v.Text)
		}
		return
	}
	keysAreSecret := scope.IsSecret(path, value.ListOf())
	stepTo := v.Steps(path)
	for i, item := range v.Items() {
		if v.Kind == value.Map {
			key := v.Keys()[i]
			if (keysAreSecret && v.Form != value.Object) || scope.Name(key) != key {
				learn(key)
			}
		}
		d.findSecrets(scope, attribute, path.Child(stepTo(i)), item)
	}
}

// pairAmounts gives two forms of one amount, as "2h" and "7200", placeholders that are equal too: "7h" and "25200".
func (d *anonymiser) pairAmounts(state, config value.Value) {
	for _, difference := range value.Diff(state, config) {
		before, after := difference.Before, difference.After
		stateContent, stateIsJSON := before.Content()
		configContent, configIsJSON := after.Content()
		if stateIsJSON && configIsJSON {
			d.pairAmounts(stateContent, configContent)
		}
		newBefore, newAfter, isAmount := rescale(before.Text, after.Text)
		if !isAmount {
			continue
		}
		for old, replacement := range map[string]string{before.Text: newBefore, after.Text: newAfter} {
			d.placeholders.amounts[old] = replacement
			word, placeholder := wordsOf(old)[0], wordsOf(replacement)[0]
			if !d.dictionary.taken[placeholder] {
				d.dictionary.set(word, placeholder)
			}
		}
	}
}

// apply returns the test case with its secrets and words replaced.
func (d *anonymiser) apply(s testCase) testCase {
	s.config, s.state = d.withSecretBoolsFalse(s.config), d.withSecretBoolsFalse(s.state)
	return d.rewrite(s, d.replaceWord)
}

// applyToObject does the same for another state of the resource, whose secrets have been learned.
func (d *anonymiser) applyToObject(object value.Value) value.Value {
	return d.rewriteValue(d.withSecretBoolsFalse(object), d.replaceWord)
}

func (d *anonymiser) replaceWord(word string) string {
	if d.kept[word] || d.public[word] || isTrivial(word) {
		return word
	}
	return d.dictionary.placeholder(word)
}

// withSecretBoolsFalse gives every sensitive boolean the same placeholder, so that it tells nothing.
func (d *anonymiser) withSecretBoolsFalse(object value.Value) value.Value {
	var replacements []value.Replacement
	object.Walk(func(path value.Path, v value.Value) bool {
		if v.Kind == value.Bool && d.scope.IsSecret(path, v) {
			v.Text = "false"
			replacements = append(replacements, value.Replacement{Path: slices.Clone(path), Value: v})
		}
		return true
	})
	return object.WithAll(replacements)
}

func (d *anonymiser) rewrite(s testCase, rewriteWord func(string) string) testCase {
	for _, named := range s.values() {
		*named.value = d.rewriteValue(*named.value, rewriteWord)
	}
	return s
}

func (d *anonymiser) rewriteValue(v value.Value, rewriteWord func(string) string) value.Value {
	return v.Transform(func(v value.Value) value.Value {
		switch {
		case v.Kind == value.String:
			v.Text = d.rewriteText(v.Text, rewriteWord)
		case v.Kind == value.Number:
			v.Text = d.rewriteNumber(v.Text, minIDDigits, rewriteWord)
		case v.Form != value.Object:
			return v.MapKeys(func(key string) string { return d.rewriteText(key, rewriteWord) })
		}
		return v
	})
}

// rewriteNumber leaves a number of fewer digits than least, and any fraction, alone unless it is a secret.
func (d *anonymiser) rewriteNumber(number string, least int, rewriteWord func(string) string) string {
	if attribute, isSecret := d.secrets[number]; isSecret {
		if d.keptForms[attribute] == keepFormat && wholeNumber.MatchString(number) {
			// The provider may check its range.
			whole, _, _ := strings.Cut(number, ".")
			return eachWord(whole, d.placeholders.words.placeholder)
		}
		return d.placeholders.replaceNumber(number)
	}
	whole := wholeNumber.FindStringSubmatch(number)
	if whole == nil || len(whole[1]) < least {
		return number
	}
	return eachWord(number, rewriteWord)
}

func (d *anonymiser) rewriteText(text string, rewriteWord func(string) string) string {
	var rewritten string
	attribute, isSecret := d.secrets[text]
	switch {
	case isSecret:
		rewritten = d.placeholders.replace(text, d.keptForms[attribute])
	case isDocument(text):
		rewritten = eachJSONScalar(text, func(scalar value.Value, written string) string {
			switch {
			case scalar.Kind == value.Number:
				// It may stand for the string of the same digits, which is replaced however short it is.
				return d.rewriteNumber(written, 0, rewriteWord)
			case d.secrets[scalar.Text] != "" || isDocument(scalar.Text):
				return quote(d.rewriteText(scalar.Text, rewriteWord))
			default:
				return eachWord(written, rewriteWord)
			}
		})
	default:
		rewritten = eachWord(text, rewriteWord)
	}
	// The last guard: a secret of nothing but punctuation would be its own placeholder under keepFormat.
	if (isSecret && rewritten == text) || d.scope.Known(rewritten) != rewritten {
		return d.placeholders.replace(text, keepNothing)
	}
	return rewritten
}
