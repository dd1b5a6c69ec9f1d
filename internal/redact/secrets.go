package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A secret shorter than shortPrefix would be found within most strings, so only its equal is redacted.
const (
	shortPrefix = 4
	longPrefix  = 12
)

// secrets finds known secrets within any text, in time that does not grow with their number.
type secrets struct {
	exact map[string]bool
	// needles holds each form of each secret, and lengths their sorted lengths by their first shortPrefix or longPrefix
	// bytes.
	needles map[string]bool
	lengths map[string][]int
	// openings holds the first two bytes of each needle, which spares most positions in a text the maps.
	openings *[256][256]bool
}

func newSecrets() secrets {
	return secrets{map[string]bool{}, map[string]bool{}, map[string][]int{}, new([256][256]bool)}
}

func (s secrets) add(secret string) {
	if secret == "" || s.exact[secret] {
		return
	}
	s.exact[secret] = true
	inJSON, _ := json.Marshal(secret)
	inGo := strconv.Quote(secret)
	forms := []string{
		secret, strings.TrimSpace(secret), string(inJSON[1 : len(inJSON)-1]), inGo[1 : len(inGo)-1],
		url.QueryEscape(secret), url.PathEscape(secret),
	}
	if len(secret) > shortPrefix+1 {
		forms = append(forms, base64Forms(secret)...)
	}
	for _, form := range forms {
		if len(form) < shortPrefix {
			continue
		}
		prefix := form[:shortPrefix]
		if len(form) >= longPrefix {
			prefix = form[:longPrefix]
		}
		s.needles[form] = true
		s.openings[form[0]][form[1]] = true
		if at, listed := slices.BinarySearch(s.lengths[prefix], len(form)); !listed {
			s.lengths[prefix] = slices.Insert(s.lengths[prefix], at, len(form))
		}
	}
}

// base64Forms returns what a secret becomes within a longer encoded text, at each of the three offsets.
func base64Forms(secret string) []string {
	var forms []string
	for offset := range 3 {
		whole := secret[offset:]
		whole = whole[:len(whole)/3*3]
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(whole)),
			base64.URLEncoding.EncodeToString([]byte(whole)))
	}
	return forms
}

// find returns where the secrets of at least the length stand.
func (s secrets) find(text string, least int) []span {
	var spans []span
	for at := 0; at+shortPrefix <= len(text) && len(s.needles) > 0; at++ {
		if !s.openings[text[at]][text[at+1]] {
			continue
		}
		if length := s.longestAt(text[at:]); length > 0 && length >= least {
			spans = append(spans, span{at, at + length})
			at += length - 1
		}
	}
	return spans
}

// findWords returns where a secret of any length stands as a word of its own: "ab12" in "db-ab12", not in "slab123".
func (s secrets) findWords(text string) []span {
	return slices.DeleteFunc(s.find(text, 0), func(at span) bool {
		joinsBefore := at.start > 0 && isAlphanumeric(text[at.start-1])
		return joinsBefore || (at.end < len(text) && isAlphanumeric(text[at.end]))
	})
}

func isAlphanumeric(char byte) bool {
	return ('0' <= char && char <= '9') || ('a' <= char && char <= 'z') || ('A' <= char && char <= 'Z')
}

// longestAt returns the length of the longest secret that a text starts with, or 0.
func (s secrets) longestAt(text string) int {
	for _, width := range [...]int{longPrefix, shortPrefix} {
		for _, length := range slices.Backward(s.lengths[text[:min(width, len(text))]]) {
			if length <= len(text) && s.needles[text[:length]] {
				return length
			}
		}
	}
	return 0
}

// within reports whether a text holds a secret, plain or in base64.
func (s secrets) within(text string) bool {
	for range 3 {
		if s.exact[text] || len(s.find(text, 0)) > 0 || len(patternSecrets(text)) > 0 {
			return true
		}
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil || len(decoded) == 0 {
			break
		}
		text = string(decoded)
	}
	return false
}
