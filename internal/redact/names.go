package redact

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file finds secrets by their names, where nothing marks them.

var (
	secretWords = []string{"password", "passwd", "passphrase", "pwd", "secret", "token", "credential", "authorization",
		"bearer"}
	// secretKeys are the kinds of "key" that are secret. Most keys are mere names.
	secretKeys = []string{
		"private", "api", "access", "auth", "license", "master", "shared", "signing", "encryption", "ssh", "account",
		"primary", "secondary",
	}
	// aboutSecret ends a name that says something of a secret, and does not hold it.
	aboutSecret = regexp.MustCompile(`(?i:[-_. ](?:ids?|arns?|names?|type|ttl|length|version|enabled|required|` +
		`polic(?:y|ies)|count|days|seconds|validity|period|path|algorithm))$|[a-z](?:Id|ID|Arn|Name|Type)$`)
	// secretForm ends a name that says in which form it holds a secret: secret_string, private_key_pem, password_wo.
	secretForm = regexp.MustCompile(`(?:_(?:string|key|value|data|content|text|plain|plaintext|raw|body|blob|binary|` +
		`byte|material|payload|json|yaml|xml|map|base64|b64|hex|pem|der|openssh|pkcs\d+|hash|hashed|encrypted|` +
		`encoded|wo|primary|secondary|old|new)s?|_?\d+)+$`)
)

// endsInSecretWord takes a name in lower case.
func endsInSecretWord(name string) bool {
	endsIn := func(text string, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(text, word) })
	}
	if kind, isKey := strings.CutSuffix(name, "key"); isKey {
		return endsIn(strings.TrimRight(kind, "-_. "), secretKeys...)
	}
	if kind, isString := strings.CutSuffix(name, "string"); isString {
		return endsIn(strings.TrimRight(kind, "-_. "), "connection")
	}
	return endsIn(name, secretWords...)
}

// isSecretKey is the rule for a name that a user may have chosen: a variable's, or a key in a map or in JSON.
func isSecretKey(name string) bool {
	lower := strings.ToLower(name)
	for end := len("pwd"); end <= len(lower); end++ {
		if endsInSecretWord(lower[:end]) {
			return !aboutSecret.MatchString(name)
		}
	}
	return false
}

// isSecretAttribute is the rule for a resource's own attributes. A provider names them after what they hold,
// so token_bound_cidrs holds CIDRs.
func isSecretAttribute(name string) bool {
	name = strings.ToLower(name)
	formAt := len(name)
	if form := secretForm.FindStringIndex(name); form != nil {
		formAt = form[0]
	}
	// A form may be the last word of the secret's own name, as in private_key_pem.
	for end := formAt; end <= len(name); end++ {
		if endsInSecretWord(strings.TrimSuffix(name[:end], "s")) {
			return true
		}
	}
	return false
}

// InEnvironment returns the values of the variables whose names say secret, such as PGPASSWORD.
// A provider takes its credentials from them, and no plan marks those.
func InEnvironment(env []string) []string {
	var values []string
	for _, variable := range env {
		name, assigned, _ := strings.Cut(variable, "=")
		// PWD and GOOGLE_APPLICATION_CREDENTIALS hold paths.
		if isSecretAttribute(name) && len(assigned) >= minSecretLen && !filepath.IsAbs(assigned) {
			values = append(values, assigned)
		}
	}
	return values
}

// memoised caches a rule's answers: every instance of a type has the same names.
func memoised(rule func(string) bool) func(string) bool {
	answers := map[string]bool{}
	return func(text string) bool {
		answer, known := answers[text]
		if !known {
			answer = rule(text)
			answers[text] = answer
		}
		return answer
	}
}
