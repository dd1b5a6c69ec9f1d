package apilog

import (
	"bytes"
	"slices"
)

// This file reads a message that is dumped as it went over HTTP. Each of its lines is a record, or all are one.
// google, kubernetes before 2.25 and others that use the SDK's older transport put lines of dashes around it:
//
//	---[ RESPONSE ]--------------------------------------
//	HTTP/1.1 200 OK
//	Content-Type: application/json
//
//	{
//	 "name": "projects/shop/subscriptions/mail"
//	}
//	-----------------------------------------------------
//
// azurerm starts it with `AzureRM Request: ` or `AzureRM Response for URL: `, and does not mark the end.

// part is what a dump's next line is.
type part uint8

const (
	closed part = iota
	startLine
	headers
	body
	// unwanted lines are skipped up to the line of dashes.
	unwanted
)

// dump is the message that one provider is logging.
type dump struct {
	message
	part part
	text []byte
	// framed is set where a line of dashes will end it.
	framed  bool
	chunked bool
	// overlapping counts the dumps that began before this one ended. Each configuration of a provider has its own
	// process, and all have one name, so their lines cannot be told apart.
	overlapping int
}

// maxDumps bounds the providers whose dumps are read.
const maxDumps = 64

const (
	requestMark  = "---[ REQUEST ]---"
	responseMark = "---[ RESPONSE ]---"
	endMark      = "--------------------"
	azureMark    = "AzureRM Re"
)

// mayStartDump looks at the start of a record's message.
func mayStartDump(head []byte) bool {
	if len(head) == 0 {
		return false
	}
	first := head[0]
	return first == '[' || first == '2' || first == '-' || bytes.HasPrefix(head, []byte(azureMark))
}

// withoutLogPrefix takes off what Go's log package and the provider put first: `2026/12/31 00:41:11 [DEBUG] `.
func withoutLogPrefix(text []byte) []byte {
	const dated = len("2026/12/31 00:41:11 ")
	if len(text) > dated && text[0] == '2' && text[4] == '/' {
		text = text[dated:]
	}
	return bytes.TrimPrefix(text, []byte("[DEBUG] "))
}

// dumpLine takes a line of a provider's, and returns the dump that is open after it, or nil.
func (r *Reader) dumpLine(logger, text []byte) *dump {
	if len(text) > 0 && text[0] != ' ' {
		isResponse := bytes.HasPrefix(text, []byte(responseMark))
		if isResponse || bytes.HasPrefix(text, []byte(requestMark)) {
			return r.beginDump(logger, message{isResponse: isResponse}, true)
		}
		if rest, isAzure := bytes.CutPrefix(withoutLogPrefix(text), []byte(azureMark)); isAzure {
			url, isResponse := bytes.CutPrefix(rest, []byte("sponse for "))
			if !isResponse {
				url = nil
			}
			return r.beginDump(logger, message{isResponse: isResponse, url: string(bytes.TrimRight(url, ": "))}, false)
		}
	}
	if r.reading == 0 {
		return nil
	}
	d := r.dumpOf(logger)
	if d == nil || d.part == closed {
		return nil
	}
	if r.continueDump(d, text); d.part == closed {
		return nil
	}
	return d
}

// cutLogger returns the text of a record that is by the provider of an open dump.
func (d *dump) cutLogger(head []byte) (text []byte, found bool) {
	if d == nil || d.part == closed {
		return nil, false
	}
	end := len(d.logger)
	if len(head) < end+len(": ") || head[end] != ':' || string(head[:end]) != d.logger {
		return nil, false
	}
	return head[end+len(": "):], true
}

func (r *Reader) dumpOf(logger []byte) *dump {
	for _, d := range r.dumps {
		if d.logger == string(logger) {
			return d
		}
	}
	return nil
}

func (r *Reader) beginDump(logger []byte, m message, framed bool) *dump {
	d := r.dumpOf(logger)
	switch {
	case d == nil && len(r.dumps) == maxDumps:
		return nil
	case d == nil:
		d = &dump{message: message{logger: string(logger)}}
		r.dumps = append(r.dumps, d)
	case d.part != closed && d.framed:
		d.part = unwanted
		d.overlapping++
		return d
	}
	if d.part == closed {
		r.reading++
	}
	m.logger = d.logger
	*d = dump{message: m, part: startLine, text: d.text[:0], framed: framed}
	return d
}

func (r *Reader) continueDump(d *dump, line []byte) {
	switch {
	case d.framed && bytes.HasPrefix(line, []byte(endMark)):
		if d.overlapping--; d.overlapping < 0 {
			r.endDump(d)
		}
	case d.part == startLine && d.readStartLine(line):
		d.part = headers
	case d.part == startLine:
		r.skipDump(d)
	case d.part == headers && len(line) == 0:
		d.part = body
	case d.part == headers:
		d.chunked = d.chunked || string(line) == "Transfer-Encoding: chunked"
	case d.part == body:
		r.bodyLine(d, line)
	}
}

// readStartLine reports whether the message is a request that writes, or a response that succeeded.
func (d *dump) readStartLine(line []byte) bool {
	first, rest, _ := bytes.Cut(line, []byte(" "))
	if d.isResponse {
		return bytes.HasPrefix(first, []byte("HTTP/")) && bytes.HasPrefix(rest, []byte("2"))
	}
	if !slices.Contains([]string{"PUT", "PATCH", "POST"}, string(first)) {
		return false
	}
	url, _, _ := bytes.Cut(rest, []byte(" "))
	d.url = string(url)
	return true
}

func (r *Reader) bodyLine(d *dump, line []byte) {
	isFirst := len(d.text) == 0
	switch {
	case d.chunked && isChunkSize(line):
		if !d.framed && string(line) == "0" {
			r.endDump(d)
		}
		return
	case isFirst && !startsDocument(line):
		r.skipDump(d)
		return
	case len(d.text)+len(line) > MaxBody:
		r.countOversized()
		r.skipDump(d)
		return
	}
	// JSON needs no line ends, and a chunk or a line over 64 KiB may end within a string.
	if !isFirst && d.text[0] == '<' && !d.chunked {
		d.text = append(d.text, '\n')
	}
	d.text = append(d.text, line...)
	if d.framed || d.chunked {
		return
	}
	if string(line) == "}" || (isFirst && bytes.HasSuffix(line, []byte("}"))) || endsRecord(line) {
		r.endDump(d)
	}
}

func startsDocument(line []byte) bool {
	return len(line) > 0 && (line[0] == '{' || line[0] == '<' || (line[0] == '[' && !startsWithLevel(line)))
}

func startsWithLevel(line []byte) bool { return len(line) > 1 && 'A' <= line[1] && line[1] <= 'Z' }

func isChunkSize(line []byte) bool {
	const longest = len("ffffff")
	return len(line) > 0 && len(line) <= longest && len(bytes.TrimLeft(line, "0123456789abcdef")) == 0
}

func (r *Reader) skipDump(d *dump) {
	if d.part = unwanted; !d.framed {
		r.endDump(d)
	}
}

func (r *Reader) endDump(d *dump) {
	if d.part == body && len(d.text) > 0 {
		r.keep(&message{isResponse: d.isResponse, logger: d.logger, url: d.url}, d.text)
	}
	d.part = closed
	r.reading--
}
