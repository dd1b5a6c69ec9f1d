package recorder

import (
	"bytes"
	"slices"
	"strings"
)

// This file keeps credentials out of the HTTP headers that providers log. The state does not hold them.

var credentialWords = []string{
	"authorization", "cookie", "token", "secret", "password", "credential", "signature", "apikey", "-key", "-auth",
}

// isCredentialHeader also takes the name of a log field, such as http.request.header.x_amz_security_token.
// A bare "token" or "api_key" is no header: it may be an attribute in an answer, which diagnosis reads.
func isCredentialHeader(name string) bool {
	name = strings.ToLower(name)
	if _, header, isField := strings.Cut(name, ".header."); isField {
		name = "x-" + strings.ReplaceAll(header, "_", "-")
	}
	isHeader := strings.Contains(name, "-") || name == "authorization" || name == "cookie" || name == "apikey"
	isInName := func(word string) bool { return strings.Contains(name, word) }
	return isHeader && slices.ContainsFunc(credentialWords, isInName)
}

func isNameByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '-' || b == '_' || b == '.'
}

// withoutCredentials redacts each credential header's value in a record, in the forms that the SDKs log:
//
//	Authorization: Bearer x      a line of a dumped request, which may follow "  | " or an escaped \n
//	Authorization="Bearer x"     a field
//	map[Authorization:[Bearer x]]
func withoutCredentials(record []byte) []byte {
	var redacted []byte
	copied := 0
	for at := 0; at < len(record); at++ {
		if record[at] != ':' && record[at] != '=' {
			continue
		}
		start := at
		for start > copied && isNameByte(record[start-1]) {
			start--
		}
		afterEscapedNewline := start > 0 && start < at && record[start-1] == '\\' && record[start] == 'n'
		if afterEscapedNewline {
			start++
		}
		const shortest = len("x-key")
		if at-start < shortest || !isCredentialHeader(string(record[start:at])) {
			continue
		}
		from, to := headerValue(record, at, afterEscapedNewline || startsLine(record[:start]))
		if to > from {
			redacted = append(append(redacted, record[copied:from]...), "REDACTED"...)
			copied, at = to, to-1
		}
	}
	if redacted == nil {
		return record
	}
	return append(redacted, record[copied:]...)
}

// startsLine reports whether only indentation, and hclog's bar before a field's lines, follow the last line break.
func startsLine(before []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(before, " \t|>"), []byte("\n"))
}

// headerValue returns the bounds of the value that follows the separator, which are equal if it is in no known form.
func headerValue(record []byte, separator int, isLine bool) (from, to int) {
	rest := record[separator:]
	upTo := func(skip int, ends ...string) (int, int) {
		from, to := separator+skip, separator+skip
		for to < len(record) && record[to] != '\n' && record[to] != '\r' {
			if slices.ContainsFunc(ends, func(end string) bool { return bytes.HasPrefix(record[to:], []byte(end)) }) {
				break
			}
			if record[to] == '\\' && to+2 < len(record) && (record[to+1] == '"' || record[to+1] == '\\') {
				to++
			}
			to++
		}
		return from, to
	}
	switch {
	case bytes.HasPrefix(rest, []byte(`="`)):
		return upTo(2, `"`)
	case bytes.HasPrefix(rest, []byte(":[")), bytes.HasPrefix(rest, []byte("=[")):
		return upTo(2, "]")
	case rest[0] == '=':
		return upTo(1, " ", `"`, `\`, "&")
	case bytes.HasPrefix(rest, []byte(": ")) && isLine:
		return upTo(2, `\r`, `\n`)
	default:
		return 0, 0
	}
}
