package alike

import (
	"regexp"
	"strings"
)

// KeyComment is one SSH public key with and without the comment at its end.
const KeyComment Kind = "ssh-key-comment"

var keyComment = Normalisation{
	Kind:          KeyComment,
	Title:         "same SSH key, with and without its comment",
	FalsePositive: "a comment that names the key's user",
	Advice:        "If the comment has no meaning, write `{path}` as the provider stores it{value}.",
	wording:       "the comment of an SSH key",
	strip:         func(texts textPair) textPair { return texts.shortened(withoutKeyComment) },
}

var bareKey = regexp.MustCompile(`^(?:ssh|ecdsa|sk)-\S+ AAAA\S+$`)

func withoutKeyComment(long, short string) (string, bool) {
	rest, startsAlike := strings.CutPrefix(long, short)
	// A second line would be another key.
	isComment := startsAlike && strings.HasPrefix(rest, " ") && !strings.ContainsAny(rest, "\r\n")
	return short, isComment && bareKey.MatchString(short)
}
