package markdown

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// identifier is a kind of text that is no secret, but tells whose infrastructure it is.
type identifier struct {
	name string
	// pattern takes a whole token, and identity returns its canonical form, or "" if it is no such identifier.
	pattern  *regexp.Regexp
	identity func(token string) string
	// hint is a quick test that every text with such a token passes, since the pattern is slow.
	hint func(text string) bool
}

var identifiers = []identifier{
	{"email", regexp.MustCompile(`[\w.%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}`), strings.ToLower, atLeast(1, "@")},
	// An excerpt may have lost either end of a UUID.
	{"uuid", regexp.MustCompile(`(?i)[0-9a-f]{0,8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{0,12}`), strings.ToLower, atLeast(4, "-")},
	{"ip", regexp.MustCompile(`\w*:[\w:]*:(?:[\w.]*\w)?`), ipAddress, atLeast(2, ":")},
	{"ip", regexp.MustCompile(`\d+(?:\.\d+){3,}`), ipAddress, atLeast(3, ".")},
	{"account", regexp.MustCompile(`(?:\d\.)?[0-9A-Za-z]*\d{12}[0-9A-Za-z]*`), accountID, hasTwelveDigits},
}

// separators are characters that no pattern takes.
const separators = " \n\",/"

func atLeast(count int, mark string) func(string) bool {
	return func(text string) bool { return strings.Count(text, mark) >= count }
}

func hasTwelveDigits(text string) bool {
	run := 0
	for i := 0; i < len(text) && run < 12; i++ {
		run++
		if text[i] < '0' || text[i] > '9' {
			run = 0
		}
	}
	return run == 12
}

// ipAddress skips the addresses that are everyone's, such as the 0.0.0.0 that opens a firewall.
func ipAddress(token string) string {
	ip, err := netip.ParseAddr(token)
	if err != nil || ip.IsUnspecified() || ip.IsLoopback() {
		return ""
	}
	return ip.String()
}

// accountID skips round numbers: 107374182400 is 100 GiB.
func accountID(token string) string {
	number, err := strconv.ParseUint(token, 10, 64)
	isRound := number%(1<<20) == 0 || number%1e6 == 0
	if err != nil || len(token) != 12 || isRound {
		return ""
	}
	return token
}

// placeholders gives each identity a number, and each of its forms a placeholder, for the length of a report.
type placeholders struct {
	byToken map[string]string
	numbers map[string]int
	counts  map[string]int
	issued  map[string]bool
	// done spares the patterns a text that they have seen, since a page may be written many times before it fits.
	done map[string]string
}

func newPlaceholders() *placeholders {
	return &placeholders{
		byToken: map[string]string{},
		numbers: map[string]int{},
		counts:  map[string]int{},
		issued:  map[string]bool{},
		done:    map[string]string{},
	}
}

func (p *placeholders) used() bool { return len(p.issued) > 0 }

func (p *placeholders) hide(raw string) string {
	if !slices.ContainsFunc(identifiers, func(kind identifier) bool { return kind.hint(raw) }) {
		return raw
	}
	hidden, seen := p.done[raw]
	if !seen {
		hidden = raw
		for _, kind := range identifiers {
			if kind.hint(hidden) {
				hidden = p.hideKind(kind, hidden)
			}
		}
		p.done[raw] = hidden
	}
	return hidden
}

// hideKind goes word by word, so that one hint in a long document does not put all of it through the pattern.
func (p *placeholders) hideKind(kind identifier, raw string) string {
	var hidden strings.Builder
	for raw != "" {
		word := raw
		if end := strings.IndexAny(raw, separators); end >= 0 {
			word = raw[:end+1]
		}
		raw = raw[len(word):]
		if kind.hint(word) {
			word = kind.pattern.ReplaceAllStringFunc(word, func(token string) string { return p.replace(kind, token) })
		}
		hidden.WriteString(word)
	}
	return hidden.String()
}

func (p *placeholders) replace(kind identifier, token string) string {
	identity := kind.identity(token)
	if identity == "" {
		return token
	}
	if placeholder, met := p.byToken[token]; met {
		return placeholder
	}
	if p.numbers[identity] == 0 {
		p.counts[kind.name]++
		p.numbers[identity] = p.counts[kind.name]
	}
	name := kind.name
	switch token {
	case identity:
	case strings.ToUpper(identity):
		name = strings.ToUpper(name)
	default:
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	placeholder := fmt.Sprintf("<%s-%d>", name, p.numbers[identity])
	for form := 2; p.issued[placeholder]; form++ {
		placeholder = fmt.Sprintf("<%s-%d~%d>", name, p.numbers[identity], form)
	}
	p.byToken[token] = placeholder
	p.issued[placeholder] = true
	return placeholder
}

// hideIn works on a value before it is quoted or cut, after which an identifier might not be recognised.
func (p *placeholders) hideIn(v value.Value) value.Value {
	return v.Transform(func(v value.Value) value.Value {
		if hidden := p.hide(v.Text); hidden != v.Text {
			return value.Str(hidden)
		}
		return v.MapKeys(p.hide)
	})
}

func (p *placeholders) hideAttribute(a document.Attribute) document.Attribute {
	api := a.APIValues()
	a.API = &api
	for _, side := range []*redact.Value{&a.Stored, &a.Prior, &a.Config, &a.Planned, &api.Sent, &api.Answered} {
		*side = redact.Value{Value: p.hideIn(side.Value), Excerpt: p.hide(side.Excerpt)}
	}
	return a
}

func (p *placeholders) hidePath(path value.Path) value.Path {
	path = slices.Clone(path)
	for i := range path {
		path[i].Name = p.hide(path[i].Name)
	}
	return path
}
