package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// A secret shorter than shortNeedle would be found within most strings, so only its equal is withheld.
const (
	shortNeedle = 4
	longNeedle  = 12
)

// secrets finds known secrets within any text, in time that does not grow with their number.
type secrets struct {
	exact map[string]bool
	// needles holds each form of each secret under its first shortNeedle or longNeedle bytes.
	needles map[string][]string
}

func newSecrets() secrets { return secrets{map[string]bool{}, map[string][]string{}} }

func (s secrets) add(secret string) {
	if secret == "" || s.exact[secret] {
		return
	}
	s.exact[secret] = true
	quoted, _ := json.Marshal(secret)
	forms := []string{secret, strings.TrimSpace(secret), string(quoted[1 : len(quoted)-1]), url.QueryEscape(secret)}
	if len(secret) > shortNeedle+1 {
		forms = append(forms, base64Forms(secret)...)
	}
	for _, form := range slices.Compact(slices.Sorted(slices.Values(forms))) {
		if len(form) >= longNeedle {
			s.needles[form[:longNeedle]] = append(s.needles[form[:longNeedle]], form)
		} else if len(form) >= shortNeedle {
			s.needles[form[:shortNeedle]] = append(s.needles[form[:shortNeedle]], form)
		}
	}
}

// base64Forms returns what a secret becomes within a longer encoded text, at each of the three offsets.
func base64Forms(secret string) []string {
	var forms []string
	for offset := range 3 {
		whole := secret[offset:]
		whole = whole[:len(whole)/3*3]
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(whole)), base64.URLEncoding.EncodeToString([]byte(whole)))
	}
	return forms
}

// find returns where the first secret of at least the length stands, or -1.
func (s secrets) find(text string, least int) (start, end int) {
	for at := 0; at+shortNeedle <= len(text) && len(s.needles) > 0; at++ {
		for _, width := range [...]int{longNeedle, shortNeedle} {
			for _, needle := range s.needles[text[at:min(at+width, len(text))]] {
				if len(needle) >= least && strings.HasPrefix(text[at:], needle) {
					return at, at + len(needle)
				}
			}
		}
	}
	return -1, -1
}

// within reports whether a text holds a secret, plain or in base64.
func (s secrets) within(text string) bool {
	for range 3 {
		if at, _ := s.find(text, 0); at >= 0 || s.exact[text] || hasWrittenSecret(text) {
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

// replace withholds each secret of at least the length.
func (s secrets) replace(text string, least int) string {
	var kept strings.Builder
	for {
		start, end := s.find(text, least)
		if start < 0 {
			return kept.String() + text
		}
		kept.WriteString(text[:start] + Withheld)
		text = text[end:]
	}
}
