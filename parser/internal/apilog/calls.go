package apilog

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// This file finds an object's messages where they name their provider call. All of one call are about one object, which
// its requests name. Its responses may list others too.

// maxNamesakes bounds the objects that one name or id may lead to, which keeps the work linear.
const maxNamesakes = 64

// namesOf returns the values by which a request may ask for an object.
func namesOf(state value.Value) []string {
	names := []string{state.ID(), textOf(state.Field("arn")), textOf(state.Field("name"))}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// nameIndex holds the positions of the objects by their type, and then by each of their names.
type nameIndex map[string]map[string][]int

// best is the highest score so far, and whose it is. A tie makes it nobody's.
type best struct {
	score, owner int
	tied         bool
}

func (b *best) offer(score, owner int) {
	if score > b.score {
		*b = best{score: score, owner: owner}
	} else if score == b.score {
		b.tied = true
	}
}

// matchByCall returns the messages of each object's call.
func matchByCall(messages []*message, objects []Object) [][]*message {
	byName := nameIndex{}
	for i, object := range objects {
		if byName[object.Type] == nil {
			byName[object.Type] = map[string][]int{}
		}
		for _, name := range namesOf(object.State) {
			byName[object.Type][name] = append(byName[object.Type][name], i)
		}
	}
	calls := byName.callsThatName(messages)
	bestCall, bestObject := make([]best, len(objects)), make([]best, len(calls))
	var asked []string
	var named []int
	for c, call := range calls {
		asked, named = asked[:0], named[:0]
		for _, m := range call {
			asked = m.appendAsked(asked)
		}
		for _, text := range asked {
			if namesakes := byName[call[0].resourceType][text]; len(namesakes) <= maxNamesakes {
				named = append(named, namesakes...)
			}
		}
		slices.Sort(named)
		for _, i := range slices.Compact(named) {
			score := overlap(objects[i].State, asked, call)
			bestCall[i].offer(score, c)
			bestObject[c].offer(score, i)
		}
	}
	found := make([][]*message, len(objects))
	for i, b := range bestCall {
		if b.score > 0 && !b.tied && bestObject[b.owner] == (best{score: b.score, owner: i}) {
			found[i] = calls[b.owner]
		}
	}
	return found
}

// callsThatName groups the messages of each call that asks for any of the objects.
func (x nameIndex) callsThatName(messages []*message) [][]*message {
	positions := map[string]int{}
	var asked []string
	for _, m := range messages {
		if m.isResponse {
			continue
		}
		names := x[m.resourceType]
		if names == nil {
			continue
		}
		asked = m.appendAsked(asked[:0])
		if slices.ContainsFunc(asked, func(text string) bool { return names[text] != nil }) {
			if _, isListed := positions[m.call]; !isListed {
				positions[m.call] = len(positions)
			}
		}
	}
	calls := make([][]*message, len(positions))
	for _, m := range messages {
		if at, isListed := positions[m.call]; isListed {
			calls[at] = append(calls[at], m)
		}
	}
	return calls
}

// overlap counts what of an object a call holds. Two roles may each have a policy named "inline", and two regions a
// queue named "jobs": the rest of the id tells the former apart, and the ARN the latter.
func overlap(state value.Value, asked []string, call []*message) int {
	own := strings.FieldsFunc(state.ID(), func(c rune) bool { return strings.ContainsRune(":,|/", c) })
	own = append(own, namesOf(state)...)
	slices.Sort(own)
	score := 0
	for _, text := range slices.Compact(own) {
		if slices.Contains(asked, text) {
			score++
		}
	}
	arn := textOf(state.Field("arn"))
	if arn != "" && slices.ContainsFunc(call, func(m *message) bool { return strings.Contains(m.body, arn) }) {
		score++
	}
	return score
}

// appendAsked adds the values in a request's URL and body.
func (m *message) appendAsked(asked []string) []string {
	if m.isResponse {
		return asked
	}
	location, query, _ := strings.Cut(m.url, "?")
	if _, afterScheme, isAbsolute := strings.Cut(location, "://"); isAbsolute {
		var host string
		host, location, _ = strings.Cut(afterScheme, "/")
		if bucket, _, isS3 := strings.Cut(host, ".s3."); isS3 {
			asked = append(asked, bucket)
		}
	}
	for step := range strings.SplitSeq(location, "/") {
		if text, err := url.PathUnescape(step); err == nil && text != "" {
			asked = append(asked, text)
		}
	}
	asked = appendFormValues(asked, query)
	if strings.HasPrefix(m.body, "{") {
		return appendStrings(asked, m.body)
	}
	return appendFormValues(asked, m.body)
}

func appendFormValues(texts []string, form string) []string {
	if form == "" {
		return texts
	}
	for pair := range strings.SplitSeq(form, "&") {
		_, escaped, _ := strings.Cut(pair, "=")
		if text, err := url.QueryUnescape(strings.TrimSpace(escaped)); err == nil && text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// appendStrings needs no parse of the JSON, which may be cut short: a name has no quote in it.
func appendStrings(texts []string, body string) []string {
	for {
		_, rest, opens := strings.Cut(body, `"`)
		text, rest, closes := strings.Cut(rest, `"`)
		if !opens || !closes {
			return texts
		}
		if body = rest; !strings.HasPrefix(rest, ":") {
			texts = append(texts, text)
		}
	}
}
