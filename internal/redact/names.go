package redact

import (
	"regexp"
	"strings"
)

// This file knows secrets by their names and shapes, where nothing marks them.

const secretWords = `passw(?:or)?d|passphrase|pwd|secret|token|credential|(?:private|api|access|auth|license|master|shared|signing|encryption|ssh|account|primary|secondary)[-_. ]?key|` +
	`connection[-_. ]?string|authorization|bearer`

var (
	secretName = regexp.MustCompile(`(?i)` + secretWords)
	// aboutSecret ends a name that says something of a secret, and does not hold it.
	aboutSecret = regexp.MustCompile(`(?i:[-_. ](?:ids?|arns?|names?|type|ttl|length|version|enabled|required|polic(?:y|ies)|count|days|seconds|validity|period|path|algorithm))$|[a-z](?:Id|ID|Arn|Name|Type)$`)
	// writtenSecret is a private key, a password in a URL, or NAME=VALUE and NAME: VALUE in a script or document.
	writtenSecret = regexp.MustCompile(`PRIVATE KEY( BLOCK)?-----[^\x00]*|://[^\s/:@]*:[^\s/@]+@|(?i:(?:` + secretWords + `)s?["']?[ \t]*(?:=|: |:["'])[ \t]*["']?[^\s"',{\[]\S*)`)
)

// isSecretName remembers its answers, since every instance of a type has the same names.
func (p *Policy) isSecretName(name string) bool {
	secret, known := p.names[name]
	if !known {
		secret = secretName.MatchString(name) && !aboutSecret.MatchString(name)
		p.names[name] = secret
	}
	return secret
}

// hasWrittenSecret spares most strings the regular expression.
func hasWrittenSecret(text string) bool {
	return (strings.ContainsAny(text, ":=") || strings.Contains(text, "-----")) && writtenSecret.MatchString(text)
}
