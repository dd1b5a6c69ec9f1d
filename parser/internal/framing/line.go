package framing

import (
	"bytes"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Level is a record's log level.
type Level uint8

// The levels. Console marks a line with no header: Terraform's own output, or the rest of a record.
const (
	Console Level = iota
	Error
	Warn
	Info
	Debug
	Trace
)

// Line is one line of a log.
type Line struct {
	Level Level
	// Head is what follows the header. In a JSON log it is still escaped and runs on past the
	// message, so it serves only to tell lines apart by how they start.
	Head []byte
	// Document is set, and nothing else, for a JSON object that is no record. It may be cut off.
	Document []byte
	// Terragrunt is set for a line that Terragrunt rewrote, and Unit where it named the unit.
	Terragrunt bool
	Unit       string
	// Stderr is set where Terragrunt says that Terraform wrote the line to standard error, so that it is no part of a
	// plan.
	Stderr bool
	// Lost marks no line, but the place of records that were written into each other and cannot be read.
	Lost bool

	stamp []byte
	json  []byte
	// prefix is what the log's latest record had before its header.
	prefix *Prefix
}

// IsJSON reports whether the line is a TF_LOG=json record.
func (l *Line) IsJSON() bool { return l.json != nil }

// Message returns a record's text. In a text log that includes its logger and fields; in a JSON log, all its lines.
func (l *Line) Message() string {
	if l.IsJSON() {
		return jsonString(l.Head)
	}
	return string(l.Head)
}

// Unprefixed returns a console line without the prefix that the log's records have.
func (l *Line) Unprefixed() []byte {
	text, _ := l.prefix.Strip(l.Head)
	return text
}

// Field returns the value of a record's field, or "".
func (l *Line) Field(name string) string {
	if l.IsJSON() {
		return jsonField(l.json, name)
	}
	return string(textField(l.Head, name))
}

// jsonField needs no parse of the whole record: an unescaped quote cannot stand inside a string.
// It searches for the name alone, since a search for a quote would stop at every word.
func jsonField(record []byte, name string) string {
	for rest := record; ; {
		at := bytes.Index(rest, []byte(name))
		if at < 0 {
			return ""
		}
		opensString := at > 0 && rest[at-1] == '"'
		rest = rest[at+len(name):]
		if !opensString || !bytes.HasPrefix(rest, []byte(`":`)) {
			continue
		}
		if quoted, isString := bytes.CutPrefix(rest, []byte(`":"`)); isString {
			return jsonString(quoted)
		}
		return gjson.ParseBytes(rest[len(`":`):]).String()
	}
}

// jsonString decodes the string whose opening quote stood before the text. Most have no escape but that of a quote.
func jsonString(text []byte) string {
	var decoded strings.Builder
	for rest := text; ; {
		end := bytes.IndexByte(rest, '"')
		if end < 0 {
			break
		}
		backslash := bytes.IndexByte(rest[:end], '\\')
		if backslash < 0 && decoded.Len() == 0 {
			return string(rest[:end])
		} else if backslash < 0 {
			decoded.Write(rest[:end])
			return decoded.String()
		} else if backslash < end-1 {
			break
		}
		if decoded.Len() == 0 {
			decoded.Grow(min(len(text), usualMessage))
		}
		decoded.Write(rest[:backslash])
		decoded.WriteByte('"')
		rest = rest[end+1:]
	}
	return gjson.Parse(`"` + string(text)).Str
}

// usualMessage is a length that most of core's messages stay within.
const usualMessage = 192

// textField does not unquote: go-hclog never doubles a backslash, so Windows paths would break.
func textField(text []byte, name string) []byte {
	for {
		at := bytes.Index(text, []byte(name))
		if at < 0 {
			return nil
		}
		startsWord := at > 0 && text[at-1] == ' '
		text = text[at+len(name):]
		if startsWord && len(text) > 0 && text[0] == '=' {
			break
		}
	}
	text = text[1:]
	if len(text) == 0 || text[0] != '"' {
		text, _, _ = bytes.Cut(text, []byte(" "))
		return text
	}
	for i := 1; i < len(text); i++ {
		if text[i] == '"' && closesField(text, i) {
			return bytes.ReplaceAll(text[1:i], []byte(`\"`), []byte(`"`))
		}
	}
	return text[1:]
}

// closesField reports whether a quote ends its field: it ends the line, or is not escaped and stands before a blank.
func closesField(text []byte, quote int) bool {
	if quote+1 == len(text) {
		return true
	}
	return text[quote+1] == ' ' && text[quote-1] != '\\'
}

// Millis is a time in Unix milliseconds. Zero is not known.
type Millis int64

// Time returns when core wrote the record. Headers without a date or a zone give no time.
func (l *Line) Time() Millis {
	if l.IsJSON() {
		return ParseTime(l.Field("@timestamp"))
	}
	return ParseTime(string(l.stamp))
}

// ParseTime reads a timestamp as go-hclog writes it.
func ParseTime(stamp string) Millis {
	layout := time.RFC3339
	if sign := len(stamp) - len("+0000"); sign > 0 && (stamp[sign] == '+' || stamp[sign] == '-') {
		layout = "2006-01-02T15:04:05-0700"
	}
	at, err := time.Parse(layout, stamp)
	if err != nil {
		return 0
	}
	return Millis(at.UnixMilli())
}
