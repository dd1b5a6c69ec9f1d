package apilog

import (
	"bytes"
	"strings"

	"github.com/tftrace/tftrace/parser/internal/framing"
)

// Reader finds the messages among the lines of one stream. They come in two forms: as the fields of one record
// (fields.go), or as a dump of the HTTP exchange (dump.go).
type Reader struct {
	// Store takes the messages.
	Store *Store
	// Target returns the log of the run that takes the lines, or nil, and whether that run has begun to apply.
	Target func() (log *Log, applying bool)

	record fieldRecord
	// urls holds the URL of each request that awaits its response, by tf_http_trans_id.
	urls map[string]string
	// names holds one copy of the texts that most messages repeat.
	names map[string]string
	// dumps holds one for each provider that has logged any, since their lines interleave.
	dumps []*dump
	// reading counts the dumps that are open, and latest is the one that last took a record, or nil.
	reading int
	latest  *dump
	// logger is that of the latest record, if its later lines may be a dump.
	logger []byte
}

// Line takes any line but a TRACE record, which is never part of a message. It reports whether the line surely
// continues one, and so is of no use to any other reader.
func (r *Reader) Line(line *framing.Line) bool {
	if line.Level == framing.Console {
		return (r.record.open || len(r.logger) > 0) && r.laterLine(line.Unprefixed())
	}
	if r.record.open {
		r.endRecord()
	}
	r.logger = r.logger[:0]
	if text, continues := r.latest.cutLogger(line.Head); continues && !mayStartMessage(text) {
		r.continueDump(r.latest, text)
		return !endsRecord(text)
	}
	if line.IsJSON() {
		r.jsonRecord(line)
	} else if bytes.HasPrefix(line.Head, []byte("provider.")) || bytes.HasPrefix(line.Head, []byte("plugin.")) {
		r.textRecord(line.Head)
	}
	return false
}

// mayStartMessage lets most lines of a dump be taken after a look at their first bytes.
func mayStartMessage(text []byte) bool {
	if len(text) == 0 || text[0] == ' ' {
		return false
	}
	_, isMessage := startsFields(text)
	return isMessage || mayStartDump(text)
}

func (r *Reader) textRecord(head []byte) {
	// The record of an empty line has no colon.
	logger, text := head, []byte(nil)
	if colon := bytes.IndexByte(head, ':'); colon >= 0 {
		logger, text = head[:colon], head[min(colon+len(": "), len(head)):]
	}
	if isResponse, isMessage := startsFields(text); isMessage {
		r.record = fieldRecord{open: true, isResponse: isResponse, text: r.record.text[:0]}
		r.addToRecord(text)
		return
	}
	r.latest = r.dumpLine(logger, text)
	if (r.latest != nil && r.latest.part == startLine) || bytes.HasSuffix(text, []byte(" Details:")) {
		r.logger = append(r.logger, logger...)
	}
}

// laterLine takes a line without a header. After a record that is cut off, that may be a line of the printed plan.
func (r *Reader) laterLine(text []byte) bool {
	if r.record.open {
		ended := r.addToRecord(text)
		return ended || bytes.HasPrefix(text, bar) || bytes.HasSuffix(text, []byte("body="))
	}
	if r.dumpLine(r.logger, text) == nil {
		r.logger = r.logger[:0]
	}
	return false
}

func (r *Reader) jsonRecord(line *framing.Line) {
	if isResponse, isMessage := startsFields(line.Head); isMessage {
		r.takeFields(isResponse, jsonFields(line.JSON()))
		return
	}
	if r.reading == 0 && !mayStartDump(line.Head) {
		return
	}
	// Core's own records have no module.
	if logger := []byte(line.Field("@module")); len(logger) > 0 {
		for text := range strings.SplitSeq(line.Message(), "\n") {
			r.dumpLine(logger, []byte(strings.TrimRight(text, "\r")))
		}
	}
}

// keep gives a message to the run that takes the lines.
func (r *Reader) keep(m *message, body []byte) {
	if log, applying := r.Target(); log != nil && !log.Dropped {
		m.body = string(body)
		m.applying = m.applying || (applying && m.call == "")
		r.Store.add(log, m)
	}
}

func (r *Reader) countOversized() {
	if log, _ := r.Target(); log != nil {
		log.Oversized++
	}
}

// maxNames bounds the texts that are shared.
const maxNames = 1000

func (r *Reader) shared(name []byte) string {
	if kept, isKept := r.names[string(name)]; isKept || len(name) == 0 {
		return kept
	}
	if r.names == nil {
		r.names = map[string]string{}
	} else if len(r.names) == maxNames {
		clear(r.names)
	}
	kept := string(name)
	r.names[kept] = kept
	return kept
}
