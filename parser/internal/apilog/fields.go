package apilog

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/recording"
)

// This file reads a message that is one record with fields, as aws and the SDK's logging transport write it:
//
//	HTTP Response Received: http.status_code=200 tf_rpc=ReadResource
//	  http.response.body=
//	  | {"logGroups": []}
//	   tf_req_id=b06e8138 tf_resource_type=aws_cloudwatch_log_group timestamp=2026-12-31T00:43:55.617Z

// startsFields reports whether a record's message is a request's or a response's.
func startsFields(text []byte) (isResponse, isMessage bool) {
	if len(text) == 0 {
		return false, false
	}
	switch text[0] {
	case 'H':
		isResponse = bytes.HasPrefix(text, []byte("HTTP Response Received"))
		return isResponse, isResponse || bytes.HasPrefix(text, []byte("HTTP Request Sent"))
	case 'R':
		return true, bytes.HasPrefix(text, []byte("Received HTTP Response"))
	case 'S':
		return false, bytes.HasPrefix(text, []byte("Sending HTTP Request"))
	default:
		return false, false
	}
}

type field uint8

const (
	callField field = iota
	rpcField
	typeField
	transactionField
	statusField
	urlField
	bodyField
)

type fields [bodyField + 1][]byte

var fieldNames = map[string]field{
	"tf_req_id": callField, "tf_rpc": rpcField, "tf_resource_type": typeField, "tf_http_trans_id": transactionField,
	"http.status_code": statusField, "tf_http_res_status_code": statusField,
	"http.url": urlField, "tf_http_req_uri": urlField,
	"http.request.body": bodyField, "http.response.body": bodyField,
	"tf_http_req_body": bodyField, "tf_http_res_body": bodyField,
}

type namedField struct {
	name  string
	field field
}

// fieldsByLastByte spares most of a record's thirty fields any comparison.
var fieldsByLastByte = func() (table [256][]namedField) {
	for name, f := range fieldNames {
		last := name[len(name)-1]
		table[last] = append(table[last], namedField{" " + name, f})
	}
	return table
}()

// fieldRecord gathers the lines of a text record. Any field may stand on any of them.
type fieldRecord struct {
	open, isResponse bool
	text             []byte
}

// maxRecord leaves room for the fields beside the body.
const maxRecord = MaxBody + 64<<10

var bar = []byte("  | ")

// addToRecord reports whether the line was the record's last.
func (r *Reader) addToRecord(line []byte) bool {
	if len(r.record.text)+len(line) > maxRecord {
		r.record.open = false
		r.countOversized()
		return false
	}
	r.record.text = append(append(r.record.text, line...), '\n')
	if !bytes.HasPrefix(line, bar) && endsRecord(line) {
		r.endRecord()
	}
	return !r.record.open
}

// endsRecord reports whether a line ends in the timestamp, which is the last field of a provider's record.
func endsRecord(line []byte) bool {
	const longest = len(" timestamp=2026-12-31T00:43:55.617+09:00")
	tail := line[max(0, len(line)-longest):]
	if len(tail) == 0 || (tail[len(tail)-1] != 'Z' && tail[len(tail)-1]-'0' > 9) {
		return false
	}
	return bytes.HasSuffix(tail[:bytes.LastIndexByte(tail, '=')+1], []byte(" timestamp="))
}

func (r *Reader) endRecord() {
	r.record.open = false
	r.takeFields(r.record.isResponse, textFields(r.record.text))
}

// maxAwaited bounds the requests whose response has not come.
const maxAwaited = 1000

func (r *Reader) takeFields(isResponse bool, f fields) {
	rpc := f[rpcField]
	applying := string(rpc) == string(recording.ApplyChange)
	if len(rpc) > 0 && !applying && string(rpc) != string(recording.ReadResource) {
		return
	}
	m := &message{isResponse: isResponse, applying: applying, url: r.shared(f[urlField])}
	if transaction := f[transactionField]; isResponse && len(transaction) > 0 {
		m.url = r.urls[string(transaction)]
		delete(r.urls, string(transaction))
	} else if len(transaction) > 0 {
		if r.urls == nil || len(r.urls) >= maxAwaited {
			r.urls = map[string]string{}
		}
		r.urls[string(transaction)] = m.url
	}
	hasCall := len(rpc) > 0 && len(f[callField]) > 0 && len(f[typeField]) > 0
	// A request without a body says only whose call it is.
	saysNothing := len(f[bodyField]) == 0 && (isResponse || !hasCall)
	switch {
	case saysNothing || (isResponse && !bytes.HasPrefix(f[statusField], []byte("2"))):
		return
	case len(f[bodyField]) > MaxBody:
		r.countOversized()
		return
	case hasCall:
		m.call, m.resourceType = r.shared(f[callField]), r.shared(f[typeField])
	}
	r.keep(m, f[bodyField])
}

func jsonFields(record []byte) (f fields) {
	for key, item := range gjson.ParseBytes(record).ForEach {
		if !strings.HasPrefix(key.Str, "tf_") && !strings.HasPrefix(key.Str, "http.") {
			continue
		}
		if at, isWanted := fieldNames[key.Str]; isWanted {
			f[at] = []byte(item.String())
		}
	}
	return f
}

// textFields reads a record in one pass, and may overwrite it.
func textFields(text []byte) (f fields) {
	for {
		equals := bytes.IndexByte(text, '=')
		if equals < 0 {
			return f
		}
		before := text[:equals]
		text = text[equals+1:]
		if equals == 0 {
			continue
		}
		for _, candidate := range fieldsByLastByte[before[equals-1]] {
			if start := equals - len(candidate.name); start >= 0 && string(before[start:]) == candidate.name {
				f[candidate.field], text = cutValue(text)
				break
			}
		}
	}
}

// cutValue takes a field's value off the text after its equals sign.
func cutValue(text []byte) (value, rest []byte) {
	switch {
	case bytes.HasPrefix(text, []byte("\n  | ")):
		return cutBlock(text[1:])
	case bytes.HasPrefix(text, []byte(`"`)):
		return cutQuoted(text[1:])
	}
	end := bytes.IndexByte(text, ' ')
	if end < 0 {
		end = len(text)
	}
	return bytes.TrimSuffix(text[:end], []byte("\n")), text[end:]
}

// cutBlock joins the lines that start with a bar, in place.
func cutBlock(text []byte) (value, rest []byte) {
	value, rest = text[:0], text
	for bytes.HasPrefix(rest, bar[:len(bar)-1]) {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		line = bytes.TrimSuffix(line[min(len(bar), len(line)):], []byte(`\r`))
		// The log escapes the tabs that indent a body.
		for bytes.HasPrefix(line, []byte(`\t`)) {
			line = line[len(`\t`):]
		}
		value = append(append(value, line...), '\n')
	}
	return value[:len(value)-1], rest
}

// cutQuoted ends at the quote before the next field. Terraform 1.5 and earlier escape none of those within.
func cutQuoted(text []byte) (value, rest []byte) {
	first := bytes.IndexByte(text, '"')
	isEscaped := first > 0 && text[first-1] == '\\'
	for end := first; end >= 0; {
		if isEscaped && text[end-1] != '\\' {
			return bytes.ReplaceAll(text[:end], []byte(`\"`), []byte(`"`)), text[end+1:]
		}
		// An attribute of an XML element looks like a field too.
		mayEndBody := end == first || bytes.IndexByte([]byte("}]>\n"), text[end-1]) >= 0
		if !isEscaped && mayEndBody && startsField(text[end+1:]) {
			return text[:end], text[end+1:]
		}
		next := bytes.IndexByte(text[end+1:], '"')
		if next < 0 {
			break
		}
		end += 1 + next
	}
	return nil, nil
}

// maxFieldName bounds the search for the equals sign after a name.
const maxFieldName = 100

// startsField reports whether the text is the end of a line, or starts as ` name=` does.
func startsField(text []byte) bool {
	if len(text) == 0 || text[0] != ' ' {
		return len(text) == 0 || text[0] == '\n'
	}
	name, _, found := bytes.Cut(text[1:min(len(text), maxFieldName)], []byte("="))
	return found && len(name) > 0 && !bytes.ContainsAny(name, ` "`)
}
