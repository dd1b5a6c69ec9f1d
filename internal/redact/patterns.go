package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// This file finds secrets by their patterns: a private key, a password in a URL or a connection string, NAME=VALUE.
// Each search starts at a rare character and looks a bounded way around it, so that a long text takes linear time.

// span is the place of a secret in a text.
type span struct{ start, end int }

// redactSpans replaces the spans, which may overlap.
func redactSpans(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var kept strings.Builder
	done := 0
	for i, secret := range spans {
		if i == 0 || secret.start > done {
			kept.WriteString(text[done:secret.start] + Placeholder)
		}
		done = max(done, secret.end)
	}
	return kept.String() + text[done:]
}

func patternSecrets(text string) []span {
	spans := append(passwords(text), assignments(text)...)
	for _, header := range []string{"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"} {
		if at := strings.Index(text, header); at >= 0 {
			spans = append(spans, span{at, len(text)})
		}
	}
	return spans
}

const (
	maxLogin = 2048
	maxHost  = 256
	maxName  = 32
	// tokenLength is the length from which the lone user name in a URL is taken for a token.
	tokenLength = 20
)

var (
	// server follows the @ of a connection string without a scheme.
	server = regexp.MustCompile(`^(?:(?:tcp[46]?|unix|cloudsql)?\(|/|[\w.-]+:\d+\b|[\w-]+(?:\.[\w-]+)+/|localhost/)`)
	// memberKind precedes an e-mail address, and is no user's name.
	memberKind = regexp.MustCompile(`(?:group|serviceAccount|mailto)$`)
)

// isConnection tells app:PASSWORD@db.example.com/shop from an IAM member, as in user:ann@example.com/roles/viewer.
func isConnection(user, host string) bool {
	return server.MatchString(host) && !memberKind.MatchString(user) && !strings.Contains(host, "roles/")
}

// passwords finds scheme://user:PASSWORD@host and user:PASSWORD@tcp(host). A password may itself hold a slash or an @.
func passwords(text string) []span {
	if !strings.Contains(text, "@") {
		return nil
	}
	var spans []span
	// The login is what stands between the start of a word, or its ://, and an @.
	login, colon, slash, inURL := 0, -1, -1, false
	for at := 0; at < len(text); at++ {
		switch char := text[at]; {
		case char <= ' ', char == '"' && at > 0 && strings.IndexByte(",:[{", text[at-1]) >= 0:
			login, colon, slash, inURL = at+1, -1, -1, false
		case strings.HasPrefix(text[at:], "://"):
			at += len("://") - 1
			login, colon, slash, inURL = at+1, -1, -1, true
		case char == ':' && colon < 0:
			colon = at
		case char == '/' && slash < 0:
			slash = at
		case char == '@' && at-login <= maxLogin:
			host := text[at+1 : min(len(text), at+maxHost)]
			colonInPath := slash >= 0 && slash < colon
			isImageDigest := strings.HasPrefix(host, "sha256:")
			hasPassword := colon >= 0 && colon+1 < at && !colonInPath && !isImageDigest
			isToken := inURL && colon < 0 && slash < 0 && at-login >= tokenLength
			if hasPassword && (inURL || isConnection(text[login:colon], host)) {
				spans = append(spans, span{colon + 1, at})
			} else if isToken {
				spans = append(spans, span{login, at})
			}
		}
	}
	return spans
}

// assignments finds NAME=VALUE and NAME: VALUE under a name that says secret. Nothing tells where such a value ends,
// so it is taken to fill its line.
func assignments(text string) []span {
	var spans []span
	for at := 0; at < len(text); at++ {
		if text[at] != '=' && text[at] != ':' {
			continue
		}
		rest := text[at+1:]
		// A colon with a word right after it is part of a name, as in an ARN.
		assigns := text[at] == '=' || strings.IndexAny(rest[:min(len(rest), 1)], ` "'`) == 0
		if !assigns || !namesSecret(text[max(0, at-maxName):at]) {
			continue
		}
		assigned := strings.TrimLeft(rest, " \t")
		first := strings.TrimPrefix(strings.TrimPrefix(assigned, `"`), "'")
		// An object or a list has names of its own, but ODBC writes PWD={value}.
		nested := text[at] == ':' || len(assigned) < len(rest)
		isEmpty := first == "" || strings.IndexByte("\r\n\"',", first[0]) >= 0
		if isEmpty || (nested && strings.IndexByte("{[", first[0]) >= 0) {
			continue
		}
		line, _, _ := strings.Cut(assigned, "\n")
		start := len(text) - len(assigned)
		at = start + len(line)
		spans = append(spans, span{start, at})
	}
	return spans
}

// namesSecret takes the text before an assignment's sign.
func namesSecret(before string) bool {
	name := strings.TrimSuffix(strings.ToLower(strings.TrimRight(before, " \t\"'")), "s")
	return endsInSecretWord(name) || strings.HasSuffix(name, "cookie")
}
