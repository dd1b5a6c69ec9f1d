package apilog

import (
	"bytes"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// read returns the messages of a log. An apply begins at core's line for it.
func read(t testing.TB, text string) *Log {
	t.Helper()
	log, applying := &Log{}, false
	reader := Reader{Store: &Store{}, Target: func() (*Log, bool) { return log, applying }}
	err := framing.Scan(strings.NewReader(text), func(line *framing.Line) {
		applying = applying || bytes.HasPrefix(line.Head, []byte("Starting graph walk: walkApply"))
		if line.Level != framing.Trace {
			reader.Line(line)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return log
}

const (
	header    = "2026-03-01T10:00:00.000Z [DEBUG] "
	walkApply = header + "Starting graph walk: walkApply\n"
	dashes    = "-----------------------------------------------------"
)

// logged writes one record of a provider's with the logger that core uses.
func logged(asJSON bool, provider, text string, fields ...any) string {
	var out strings.Builder
	hclog.New(&hclog.LoggerOptions{
		Name: "provider.terraform-provider-" + provider + "_v1.0.0", Level: hclog.Debug, Output: &out, JSONFormat: asJSON,
	}).Debug(text, fields...)
	return out.String()
}

// lineByLine is how core logs what a provider writes to its standard error.
func lineByLine(asJSON bool, provider, text string) string {
	var log strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		log.WriteString(logged(asJSON, provider, line))
	}
	return log.String()
}

func framedResponse(start, body string) string {
	return "2026/03/01 10:00:00 [DEBUG] Google API Details:\n---[ RESPONSE ]-----------------\n" + start +
		"\nContent-Type: application/json\n\n" + body + "\n" + dashes
}

func response(provider, body string) string {
	return lineByLine(false, provider, framedResponse("HTTP/1.1 200 OK", body))
}

func azureResponse(path, body string) string {
	return "[DEBUG] AzureRM Response for https://management.example" + path + "?api-version=1: \nHTTP/2.0 200 OK\n" +
		"Date: today\n\n" + body
}

func azureRequest(method, path, body string) string {
	return "[DEBUG] AzureRM Request: \n" + method + " " + path + "?api-version=1 HTTP/1.1\nHost: a\n\n" + body
}

// exchange is a request and its response within one call of the aws provider.
func exchange(rpc, call, resourceType, request, answer string) string {
	shared := []any{"tf_req_id", call, "tf_rpc", rpc, "tf_resource_type", resourceType, "timestamp", "2026"}
	return logged(false, "aws", "HTTP Request Sent", append([]any{"http.request.body", request + "\n"}, shared...)...) +
		logged(false, "aws", "HTTP Response Received",
			append([]any{"http.status_code", 200, "http.response.body", answer + "\n"}, shared...)...)
}

func object(t testing.TB, resourceType, state string) Object {
	t.Helper()
	parsed, ok := value.FromJSON([]byte(state))
	if !ok {
		t.Fatal("no JSON: " + state)
	}
	provider, _, _ := strings.Cut(resourceType, "_")
	return Object{Type: resourceType, Provider: provider, State: parsed, Shape: parsed}
}

// leaves lists the values in a partial state, but for those that name the object.
func leaves(state value.Value) string {
	var found []string
	state.Walk(func(path value.Path, v value.Value) bool {
		switch name := path.String(); {
		case name == "id" || name == "name" || name == "arn":
		case v.Scalar():
			found = append(found, name+"="+v.Text)
		case v.Kind == value.Missing:
			found = append(found, name+" missing")
		}
		return true
	})
	return strings.Join(found, " ")
}
