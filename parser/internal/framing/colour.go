package framing

import "bytes"

const escape = 0x1b

// caretEscape is how `gh run view --log` and `cat -v` print the escape character.
var caretEscape = []byte("^[[")

// coloured looks only at the ends of a message, for speed: a sequence that begins within it is reset at its end.
func coloured(message []byte) bool {
	if len(message) == 0 {
		return false
	}
	if last := message[len(message)-1]; len(message) > 1 && (last == 'm' || last == 'K') {
		// "200 OK" is no sequence.
		if before := message[len(message)-2]; before == '[' || before == ';' || isDigit(before) {
			return true
		}
	}
	return message[0] == escape
}

// stripColour removes terminal control sequences, in place.
func stripColour(text []byte) []byte {
	if bytes.Contains(text, caretEscape) {
		text = bytes.ReplaceAll(text, caretEscape, []byte{escape, '['})
	}
	at := bytes.IndexByte(text, escape)
	if at < 0 {
		return text
	}
	kept := text[:at]
	for ; at < len(text); at++ {
		beginsSequence := text[at] == escape && at+1 < len(text) && text[at+1] == '['
		if !beginsSequence {
			kept = append(kept, text[at])
			continue
		}
		// Parameters run up to the final letter.
		at += 2
		for at < len(text) && text[at] >= ' ' && text[at] < '@' {
			at++
		}
	}
	return trimLineEnd(kept)
}
