package apilog

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/value"
)

// forms log a response in each way that the readers know. The body is JSON on one line.
var forms = map[string]func(body string) string{
	"a field in a block": func(body string) string { return exchange("ReadResource", "1", "a_b", "", body) },
	"a quoted field": func(body string) string {
		return logged(false, "a", "Received HTTP Response", "tf_http_res_body", body, "tf_http_res_status_code", 200,
			"timestamp", "2026")
	},
	"a field as Terraform 1.5 writes it": func(body string) string {
		return header + `provider.terraform-provider-aws_v4: HTTP Response Received: a="b c" http.response.body="` + body +
			"\n\" http.status_code=200 timestamp=2026\n"
	},
	"a field in a JSON log": func(body string) string {
		return logged(true, "aws", "HTTP Response Received", "http.response.body", body, "http.status_code", 200)
	},
	"a dump": func(body string) string { return response("google", indented(body)) },
	"a dump in a JSON log": func(body string) string {
		return lineByLine(true, "google", framedResponse("HTTP/1.1 200 OK", indented(body)))
	},
	"a dump in one record": func(body string) string {
		return logged(false, "google", framedResponse("HTTP/1.1 200 OK", indented(body)), "timestamp", "2026")
	},
	"a dump in one JSON record": func(body string) string {
		return logged(true, "google", framedResponse("HTTP/1.1 200 OK", indented(body)))
	},
	"a chunked dump": func(body string) string {
		half := strings.Index(body, `":`)
		chunks := fmt.Sprintf("%x\n%s\n%x\n%s\n0\n", half, body[:half], len(body)-half, body[half:])
		return lineByLine(false, "k", framedResponse("HTTP/1.1 200 OK\nTransfer-Encoding: chunked", chunks))
	},
	"azurerm":           func(body string) string { return lineByLine(false, "azurerm", azureResponse("/a", body)) },
	"azurerm, indented": func(body string) string { return lineByLine(false, "azurerm", azureResponse("/a", indented(body))) },
	"azurerm in one record": func(body string) string {
		return logged(false, "azurerm", azureResponse("/a", body), "timestamp", "2026")
	},
}

func indented(body string) string {
	text, _ := json.MarshalIndent(json.RawMessage(body), "", " ")
	return string(text)
}

func randomBody(random *rand.Rand) string {
	pieces := []string{"a", " ", `"`, `\`, "=", "}", "{", "\n", "é", " tf_rpc=x", "timestamp=", "0", "  | ", dashes, ": "}
	entries := map[string]any{"size": random.IntN(1000)}
	for i := range random.IntN(4) {
		var text strings.Builder
		for range random.IntN(6) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		entries[fmt.Sprint("key", i)] = []any{text.String(), map[string]int{"n": i}}
	}
	body, _ := json.Marshal(entries)
	return string(body)
}

func TestEachFormGivesItsBodyBack(t *testing.T) {
	savedAs := map[string]func(string) string{
		"as it is":  func(log string) string { return log },
		"with CRLF": strings.NewReplacer("\n", "\r\n").Replace,
		"in CI":     func(log string) string { return "build | " + strings.ReplaceAll(log, "\n", "\nbuild | ") },
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		body := randomBody(random)
		want, _ := value.FromJSON([]byte(body))
		for name, form := range forms {
			for how, save := range savedAs {
				messages := read(t, save(form(body)+header+"the next record\n")).messages
				if len(messages) == 0 || !value.Equal(decode(messages[len(messages)-1].body), want) {
					t.Fatalf("%s, %s: %s became %+v", name, how, body, messages)
				}
			}
		}
	}
}

// A damaged log may lose a value, and never gives another.
func TestLostLinesAndCutsGiveNoOtherValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	wanted := []Object{object(t, "google_thing", `{"id": "things/a", "size": 1}`)}
	for name, form := range forms {
		log := form(`{"name":"things/a","size":12345}`)
		for range 60 {
			from := random.IntN(len(log))
			damaged := log[:from] + header + "the next record\n"
			if end := strings.IndexByte(log[from:], '\n'); random.IntN(2) == 0 {
				damaged = log[:from] + log[from+end:]
			}
			if got := leaves(read(t, damaged).Read(wanted)[0].Answered); got != "" && !strings.HasPrefix("size=12345", got) {
				t.Fatalf("%s: got %s from %s", name, got, damaged)
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, form := range forms {
		f.Add(form(`{"name":"things/a","size":2,"rules":[{"name":"x"}]}`))
	}
	f.Add(exchange("ReadResource", "1", "a_b", "Name=a", "<R><member><Name>a</Name><Size>2</Size></member></R>"))
	f.Fuzz(func(t *testing.T, text string) {
		if strings.HasPrefix(text, "\x1f\x8b") {
			t.Skip("a gzip stream may be damaged")
		}
		wanted := []Object{object(t, "a_b", `{"id": "things/a", "name": "a", "size": 1, "rule": [{"name": "x"}]}`)}
		log := read(t, text)
		for _, found := range append(log.Read(wanted), log.Applied(wanted)...) {
			for _, key := range value.UnionKeys(found.Sent, found.Answered) {
				if !wanted[0].Shape.Field(key).Present() || wanted[0].Shape.Field(key).Kind == value.Missing {
					t.Errorf("%q is no attribute", key)
				}
			}
		}
	})
}

func TestWhatIsNoAnswerIsNotKept(t *testing.T) {
	first := strings.SplitAfter(response("google", "{\n \"size\": 1,\n \"name\": \"things/a\"\n}"), "\n")
	second := strings.SplitAfter(response("google", "{\n \"size\": 2,\n \"name\": \"things/b\"\n}"), "\n")
	for name, log := range map[string]string{
		"an error":                          lineByLine(false, "google", framedResponse("HTTP/1.1 404 Not Found", `{"name":"a"}`)),
		"a data source":                     exchange("ReadDataSource", "1", "aws_vpc", "Name=a", `{"name":"a"}`),
		"a dump without a body, as vault's": lineByLine(false, "vault", framedResponse("HTTP/1.1 200 OK", "")),
		"a read's request":                  lineByLine(false, "azurerm", azureRequest("GET", "/a", "\n[DEBUG] GET /a")),
		"core's own line":                   header + `HTTP Response Received: http.status_code=200 http.response.body={"a":1} timestamp=1` + "\n",
		"a piece of a record over 64 KiB":   logged(false, "k", `{"@level":"debug","@message":"Received HTTP Response","tf_http_res_body":"{`),
		"two processes at once":             strings.Join(first[:7], "") + strings.Join(second[:7], "") + strings.Join(first[7:], "") + strings.Join(second[7:], ""),
	} {
		if got := read(t, log+header+"the next record\n").messages; len(got) > 0 {
			t.Errorf("%s: kept %+v", name, got)
		}
	}
}

func TestTwoProvidersMayLogAtOnce(t *testing.T) {
	var log strings.Builder
	other := strings.SplitAfter(response("github", "{\n \"b\": 2\n}"), "\n")
	for i, line := range strings.SplitAfter(response("google", "{\n \"a\": 1\n}"), "\n") {
		log.WriteString(line + other[i] + header + "a line of core's\n")
	}
	got := read(t, log.String()).messages
	if len(got) != 2 || got[0].body != `{ "a": 1}` || got[1].body != `{ "b": 2}` {
		t.Errorf("got %+v", got)
	}
}

func TestABodyPastTheLimitIsCountedAndSkipped(t *testing.T) {
	body := `{"a":"` + strings.Repeat("x", maxRecord) + `"}`
	for _, name := range []string{"a field in a block", "a field in a JSON log", "a dump", "azurerm"} {
		log := read(t, forms[name](body)+forms[name](`{"a":1}`))
		if last := log.messages[len(log.messages)-1]; log.Oversized != 1 || log.size > 1000 || !decode(last.body).Present() {
			t.Errorf("%s: skipped %d, and kept %d bytes", name, log.Oversized, log.size)
		}
	}
}

func TestPastTheLimitTheOldestRunLosesAll(t *testing.T) {
	var store Store
	older, newer, large := &Log{}, &Log{}, &message{body: strings.Repeat("x", MaxBody)}
	add := func(log *Log, count int) {
		for range count {
			store.add(log, large)
		}
	}
	add(older, 40)
	if add(newer, 40); !older.Dropped || !older.Empty() || len(newer.messages) != 40 {
		t.Errorf("the runs keep %d and %d messages", len(older.messages), len(newer.messages))
	}
	if add(newer, 40); !newer.Dropped || !newer.Empty() || store.size != 0 {
		t.Errorf("one run keeps %d bytes", store.size)
	}
}
