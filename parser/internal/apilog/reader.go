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
	// dumps holds one for each provider that has logged any, since their lines interleave.
	dumps []*dump
	// reading counts the dumps that are open.
	reading int
	// logger is that of the latest record, if its later lines may be a dump.
	logger []byte
}

// Line takes any line but a TRACE record, which is never part of a message.
func (r *Reader) Line(line *framing.Line) {
	if line.Level == framing.Console {
		if r.record.open || len(r.logger) > 0 {
			r.laterLine(line.Unprefixed())
		}
		return
	}
	if r.record.open {
		r.endRecord()
	}
	r.logger = r.logger[:0]
	if line.IsJSON() {
		r.jsonRecord(line)
	} else if bytes.HasPrefix(line.Head, []byte("provider.")) || bytes.HasPrefix(line.Head, []byte("plugin.")) {
		r.textRecord(line.Head)
	}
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
	open := r.dumpLine(logger, text)
	if (open != nil && open.part == startLine) || bytes.HasSuffix(text, []byte(" Details:")) {
		r.logger = append(r.logger, logger...)
	}
}

// laterLine takes a line without a header.
func (r *Reader) laterLine(text []byte) {
	if r.record.open {
		r.addToRecord(text)
		return
	}
	if r.dumpLine(r.logger, text) == nil {
		r.logger = r.logger[:0]
	}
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
func (r *Reader) keep(m message) {
	if log, applying := r.Target(); log != nil {
		m.applying = m.applying || (applying && m.call == "")
		r.Store.add(log, m)
	}
}

func (r *Reader) countOversized() {
	if log, _ := r.Target(); log != nil {
		log.Oversized++
	}
}
