package framing

import "bytes"

// In a shape, 0 stands for any digit.
const (
	stampShape    = "0000-00-00T00:00:00.000"
	oldStampShape = "0000/00/00 00:00:00"
)

var stampShapes = []string{
	stampShape + "Z", stampShape + "+0000", stampShape + "-0000", oldStampShape, stampShape + "+00:00",
	stampShape + "-00:00",
}

var levelNames = [...]string{Error: "ERROR", Warn: "WARN", Info: "INFO", Debug: "DEBUG", Trace: "TRACE"}

// hasShape reports whether text starts with the shape.
func hasShape(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		anyDigit := shape[i] == '0' && isDigit(text[i])
		if !anyDigit && text[i] != shape[i] {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// lowerCaseBit is all that tells an ASCII letter from its capital.
const lowerCaseBit = 0x20

// levelOf returns the level whose name, in either case, text starts with.
func levelOf(text []byte) Level {
	for level := Trace; level > Console; level-- {
		name := levelNames[level]
		if len(text) < len(name) || text[0]&^lowerCaseBit != name[0] {
			continue
		}
		// The exact comparison is only for speed.
		word := text[:len(name)]
		if string(word) == name || bytes.EqualFold(word, []byte(name)) {
			return level
		}
	}
	return Console
}

// readRecord fills in the line if text starts with a record of either form.
func (l *Line) readRecord(text []byte) bool {
	if len(text) > 0 && text[0] == '{' {
		return l.readJSON(text)
	}
	for _, shape := range stampShapes {
		end := len(shape)
		if len(text) > end+2 && text[end] == ' ' && text[end+1] == '[' && hasShape(text, shape) {
			return l.readText(text[:end], text[end+2:])
		}
	}
	return false
}

// header remembers the start of the latest text record. Many records are written in one millisecond, and share it.
type header struct {
	text        []byte
	level       Level
	stampLength int
}

// read is readRecord, made quicker for a record with the same header as the last.
func (h *header) read(l *Line, text []byte) bool {
	n := len(h.text)
	if n > 0 && len(text) > n && string(text[:n]) == string(h.text) && text[n] != ' ' && !isDigit(text[n]) {
		l.Level, l.stamp, l.Head = h.level, text[:h.stampLength], text[n:]
		return true
	}
	if !l.readRecord(text) {
		return false
	}
	h.text = h.text[:0]
	// A wrapper's header may stand before the record's own.
	if !l.IsJSON() && &l.stamp[0] == &text[0] {
		h.text = append(h.text, text[:len(text)-len(l.Head)]...)
		h.level, h.stampLength = l.Level, len(l.stamp)
	}
	return true
}

// readText reads `TRACE] message`, which follows the timestamp and its bracket.
func (l *Line) readText(stamp, rest []byte) bool {
	level := levelOf(rest)
	end := len(levelNames[level])
	if level == Console || len(rest) == end || rest[end] != ']' {
		return false
	}
	end++
	for end < len(rest) && rest[end] == ' ' {
		end++
	}
	l.Level = level
	l.stamp = stamp
	l.Head = rest[end:]
	// A wrapper that logs in the same form puts its own header first.
	if len(l.Head) > 0 && isDigit(l.Head[0]) {
		l.readRecord(l.Head)
	}
	return true
}

var jsonStart = []byte(`{"@`)

// traceMessage returns the message of a TRACE record as go-hclog writes it, which nearly every line of a JSON log is:
// {"@caller":"…","@level":"trace","@message":"…, where core's own have no caller.
func traceMessage(text []byte) (head []byte, found bool) {
	const caller, level = `{"@caller":"`, `"@level":"trace","@message":"`
	at := len("{")
	if len(text) > len(caller) && string(text[:len(caller)]) == caller {
		at = len(caller) + bytes.IndexByte(text[len(caller):], '"') + len(`",`)
	}
	if len(text) < at+len(level) || string(text[at:at+len(level)]) != level {
		return nil, false
	}
	return text[at+len(level):], true
}

// readJSON relies on go-hclog's sorted keys only for speed: both stand near the start.
func (l *Line) readJSON(text []byte) bool {
	if head, found := traceMessage(text); found {
		l.Level, l.Head, l.json = Trace, head, text
		return true
	}
	if !bytes.HasPrefix(text, jsonStart) {
		return false
	}
	_, level, _ := bytes.Cut(text, []byte(`@level":"`))
	_, head, found := bytes.Cut(level, []byte(`@message":"`))
	named := levelOf(level)
	if !found || named == Console {
		return false
	}
	l.Level, l.Head, l.json = named, head, text
	return true
}

// maxPrefix bounds the search for a header within a line.
const maxPrefix = 1024

// findRecord returns where in text a record starts, or -1.
func findRecord(text []byte) int {
	var probe Line
	head := text[:min(len(text), maxPrefix)]
	// A text header counts only before a JSON record, whose message may quote one.
	if at := bytes.Index(head, jsonStart); at >= 0 && probe.readJSON(text[at:]) {
		head = head[:at]
	}
	for from := 0; ; {
		at := bytes.IndexByte(head[from:], '[')
		if at < 0 {
			break
		}
		from += at + 1
		if levelOf(text[from:]) == Console {
			continue
		}
		for _, shape := range stampShapes {
			if start := from - len(" [") - len(shape); start >= 0 && probe.readRecord(text[start:]) {
				return start
			}
		}
	}
	if probe.IsJSON() {
		return len(head)
	}
	return -1
}
