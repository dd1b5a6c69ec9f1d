package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
)

// This file redacts the values in an error. A failed plan has no plan JSON, so nothing says which of them are harmless.
// What is kept is prose, and the names of what failed.

const (
	identifier = `[A-Za-z_][\w-]*`
	keys       = `(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?`
	// named is an address without keys, in a form that a host name does not have.
	named = `(?:module|data|ephemeral|var|local|output|check|[a-z0-9]+_\w+)(?:\.[\w-]+)+`
	// maxError bounds the bytes of an error that are repeated.
	maxError = 8 << 10
)

var (
	// place is where an error arose: the recorder writes it after the summary, and the parser before it.
	place = regexp.MustCompile(`^` + named + `: |` +
		`(?:, with (` + identifier + keys + `(?:\.` + identifier + keys +
		`)*)(?:, on [^\n"]+? line \d+)?|, on [^\n"]+? line \d+)(?:: |$)`)
	// stack is a crashed provider's, which holds code and pointers alone.
	stack = regexp.MustCompile(`\ngoroutine \d+ \[[a-z ]+\]:` +
		`(?:\n(?:\S+\([^"\n]*\)|\s*\S+:\d+(?: \+0x\w+)?|created by \S+(?: in goroutine \d+)?))+`)
	// quotedName are the phrases in which core, HCL and the SDKs quote a name from the configuration, and no value.
	quotedName = regexp.MustCompile(strings.ReplaceAll(`(?:[Cc]all to function|function named|The argument|`+
		`An argument named|`+
		`for attribute|input variable|required variable|(?:variable|local value) with the name|module call named|`+
		`resource type|`+
		`[Bb]locks of type) NAME|(?:managed|data) resource NAME NAME|value for NAME parameter|expected NAME to|`+
		`"(?:count|for_each|(?:terraform|tofu)(?: [a-z-]+)+)"|provider\["[\w./-]+"\]`, "NAME", `"[a-z_][\w:-]*"`))
	// opening is a quote or bracket that starts a value. An apostrophe or an index follows a word.
	opening = regexp.MustCompile("[\"`“‘«{]|\\B['\\[<]")
	closing = map[string]string{"“": "”", "‘": "’", "«": "»", "{": "}", "[": "]", "<": ">"}
	// echo introduces a value, which may be of any shape and length.
	echo = regexp.MustCompile(`\b(?:[Gg]ot|[Rr]eceived:|[Gg]iven(?: [Vv]alue)?:|[Ff]ound:|value:|but (?:was|found|` +
		`received)):? `)
	// credential is a word that follows the name of a secret, as in: the password swordfish was refused.
	credential = regexp.MustCompile(`(?i)\b(?:password|passphrase|passcode|secret|token|api key|pin) (?:is |` +
		`was )?([a-z]+)\b`)
	// parenthesised is how providers name an object: reading secret (NAME). Prose closes its brackets, so an open one
	// is a value's.
	parenthesised = regexp.MustCompile(`\B\((?:[^()\s]+\)|[^()]*$)`)
	// clauseEnd is a colon or the end of a line.
	clauseEnd = regexp.MustCompile(`: +|:?\n\s*|$`)
	token     = regexp.MustCompile(`\S+`)
	repeated  = regexp.MustCompile(`\(sensitive\)(?:[ ,:;]*\(sensitive\))+`)
)

// proseWord are the shapes of a word that is taken for no value.
var proseWord = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`[A-Za-z]?[a-z]{0,14}(?:'[a-z]{1,2}|\(s)?`,                             // a word
	`(?i:non|re|pre|sub|read|write|top|built|well|left|right)-[a-z]{1,12}`, // non-empty
	`[A-Z]{1,5}s?|[A-Z]{1,3}\d|RFC\d+|IPv[46]|UTF-8|base64|sha\d+`,         // an abbreviation
	`(?:[A-Z][a-z]{2,12}){2,6}`,                                            // an API's operation or error code
	`\d{1,3}|v?\d+\.\d+\.\d+|[-=<>!~|│]+`,                                  // a status, a version, a sign
	`--?[a-z]+(?:-[a-z]+)*|[a-z]+\d?(?:_[a-z]+\d?)+|TF_[A-Z_]+`,            // a flag, an argument, a setting
	named, // an address
	`[\w./-]*\.(?:tf|tofu|tfvars|hcl)(?:\.json)?(?::[\d,-]+)?`,                     // a file of the configuration
	`registry\.(?:terraform\.io|opentofu\.org)/[\w-]+/[\w-]+|hashicorp/[a-z0-9-]+`, // a provider
}, "|") + `)$`)

// sentenceWords are words of which nearly every sentence in an error has one, and few values do.
var sentenceWords = regexp.MustCompile(`(?i)(?:^| )(?:an?|the|this|is|are|was|be|has|have|no|not|to|of|in|on|for|` +
	`with|must|cannot|can't|could|should|error|failed|invalid|unknown|unexpected|unsupported|missing|required|` +
	`expected|denied|refused|exceeded|timeout|too|status|unauthorized|forbidden|provider|terraform|tofu)(?:[ .,]|$)`)

// aboutCredential are the words that follow the name of a secret in prose: the token has expired, a password policy.
var aboutCredential = regexp.MustCompile(`(?i)^(?:[a-z]{1,3}|[a-z]+(?:ed|ing|ly|tion)|does|from|that|which|will|were|` +
	`with|names?|values?|versions?|polic(?:y|ies)|length|type|file|path|source|store|engine|backend|manager|request|` +
	`empty|wrong|valid|incorrect|malformed|mismatch|contains?|exists?|already|lacks|needs)$`)

// Error redacts every value that an error of Terraform's or of a provider's quotes or echoes. It is safe for concurrent
// use.
func (p *Policy) Error(text string) string {
	frames := stack.FindString(text)
	if frames != "" {
		text, _, _ = strings.Cut(text, frames)
	}
	if len(text) > maxError {
		// Known secrets go first, since half of one would not be recognised.
		text = p.withoutSecrets(text)
		text = strings.ToValidUTF8(text[:min(len(text), maxError)], "")
	}
	var kept strings.Builder
	done := 0
	for _, at := range place.FindAllStringSubmatchIndex(text, 2) {
		kept.WriteString(p.withoutValues(text[done:at[0]]))
		where := address.Instance(text[at[0]:at[1]])
		kept.WriteString(p.Known(string(where.MapKeys(p.withoutSecretsInKey))))
		done = at[1]
	}
	return kept.String() + p.withoutValues(text[done:]) + p.Known(frames)
}

func (p *Policy) withoutSecrets(text string) string {
	return redactSpans(text, slices.Concat(p.secrets.find(text, 0), p.variables.find(text, minSecretLen),
		patternSecrets(text)))
}

func (p *Policy) withoutSecretsInKey(key string) string {
	name, quoted := strings.CutSuffix(key, `"]`)
	if !quoted {
		return key
	}
	return `["` + p.Message(strings.TrimPrefix(name, `["`)) + `"]`
}

// withoutValues takes an error's summary, or its detail.
func (p *Policy) withoutValues(text string) string {
	// The rules read a copy in which the names are blanked, so that their quotes start no value.
	plain := quotedName.ReplaceAllStringFunc(text, func(phrase string) string {
		return "a" + strings.Repeat(" ", len(phrase)-2) + "a"
	})
	spans := slices.Concat(
		p.secrets.find(text, 0), p.variables.find(text, minSecretLen), patternSecrets(text),
		p.variables.findWords(plain), quotations(plain), echoes(plain), p.nonProseWords(plain),
	)
	for _, at := range credential.FindAllStringSubmatchIndex(plain, -1) {
		if word := plain[at[2]:at[3]]; !aboutCredential.MatchString(word) && !sentenceWords.MatchString(word) {
			spans = append(spans, span{at[2], at[3]})
		}
	}
	for _, at := range parenthesised.FindAllStringIndex(plain, -1) {
		spans = append(spans, span{at[0], at[1]})
	}
	return repeated.ReplaceAllString(redactSpans(text, spans), Placeholder)
}

// quotations run from an opening quote to the last closing one, because a value may hold quotes that nothing escapes.
func quotations(text string) []span {
	var spans []span
	for done := 0; ; {
		at := opening.FindStringIndex(text[done:])
		if at == nil {
			return spans
		}
		start, inside := done+at[0], done+at[1]
		quote := text[start:inside]
		if other, paired := closing[quote]; paired {
			quote = other
		}
		// A log keeps only the first line of a value, and so may lack the closing quote.
		done = len(text)
		if last := strings.LastIndex(text[inside:], quote); last >= 0 {
			done = inside + last + len(quote)
		}
		spans = append(spans, span{start, done})
	}
}

// echoes are what follows "got", and each clause after a colon that is no prose.
func echoes(text string) []span {
	var spans []span
	if at := echo.FindStringIndex(text); at != nil && at[1] < len(text) {
		spans = append(spans, span{at[1], len(text)})
	}
	ends := clauseEnd.FindAllStringIndex(text, -1)
	for i := 1; i < len(ends); i++ {
		start, end := ends[i-1][1], ends[i][0]
		clause := text[start:end]
		// A label, such as "panic" or "Path", is short and has a colon of its own.
		isLabel := strings.HasPrefix(text[end:], ":") && strings.Count(clause, " ") <= 1
		isFlag := strings.HasSuffix(text[:start], "not defined: ")
		if clause != "" && !isLabel && !isFlag && !sentenceWords.MatchString(clause) {
			spans = append(spans, span{start, end})
		}
	}
	return spans
}

// nonProseWords are those that are neither prose nor a name, wherever they stand.
func (p *Policy) nonProseWords(text string) []span {
	var spans []span
	for _, at := range token.FindAllStringIndex(text, -1) {
		word := strings.TrimRight(text[at[0]:at[1]], ".,:;?)")
		if bare := strings.TrimPrefix(word, "("); !proseWord.MatchString(bare) && !p.providers[bare] {
			spans = append(spans, span{at[0], at[0] + len(word)})
		}
	}
	return spans
}
