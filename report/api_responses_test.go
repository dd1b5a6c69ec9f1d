package report_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// withResponses reads logs of the case api-responses, whose README.txt says what was done to each object.
func withResponses(t *testing.T, provider string, logs ...string) []parser.Run {
	t.Helper()
	dir := filepath.Join(fixtures.Unpack(t, "api-responses"), provider)
	return parse(t, dir, parser.Options{Dir: dir}, logs...)
}

// secretsInBodies stand in the logged requests and responses in clear.
var secretsInBodies = regexp.MustCompile(`Yo4Ck8Ai2SgW6rFn1TzM|Dv9Lh3Qx7EpU5bJt0KwR|m3Yc9JfU5aWe1NtG7oKi|` +
	`s0Ep4ZbI8uCx2RvL6jAq|q7Lw2xVn8RkT4pZs6HdB|Lb6Se0Mv4PcR8zIw2DyN|t1Gn5Ko9WdY3fJq7AxHu|CANARY|127\.0\.0\.1`)

// answers gives each change as "VERDICT CAUSE: PATH sent=… answered=…".
func answers(t *testing.T, inJSON string) map[string]string {
	t.Helper()
	type side struct {
		Kind    string
		Value   json.RawMessage
		Missing bool
	}
	var parsed struct {
		Changes []struct {
			Address, Verdict, Cause string
			Attributes              []struct {
				Path           string
				Root           bool
				Sent, Answered side
			}
		}
	}
	if err := json.Unmarshal([]byte(inJSON), &parsed); err != nil {
		t.Fatal(err)
	}
	word := func(name string, s side) string {
		switch {
		case s.Kind == "absent":
			return ""
		case s.Missing:
			return " " + name + "=missing"
		case s.Kind != "known":
			return " " + name + "=" + s.Kind
		default:
			return " " + name + "=" + string(s.Value)
		}
	}
	found := map[string]string{}
	for _, change := range parsed.Changes {
		found[change.Address] = change.Verdict + " " + change.Cause + ":"
		for _, a := range change.Attributes {
			if a.Root {
				found[change.Address] += " " + a.Path + word("sent", a.Sent) + word("answered", a.Answered)
			}
		}
	}
	return found
}

func TestWhatTheAPIAnswered(t *testing.T) {
	const toleration = "spec[*].template[*].spec[*].toleration"
	const flag = "webhook_receiver[0].use_common_alert_schema"
	for _, c := range []struct {
		provider string
		logs     []string
		want     map[string]string
	}{
		{"aws", []string{"trace.log"}, map[string]string{
			"aws_cloudwatch_log_group.app":   "drift changed-outside: retention_in_days answered=545",
			"aws_cloudwatch_log_group.build": "real config-edit: retention_in_days answered=120",
			"aws_sns_topic.orders":           "drift changed-outside: display_name answered=hidden",
			"aws_ssm_parameter.db":           "drift changed-outside: value answered=hidden",
		}},
		{"google", []string{"trace.log"}, map[string]string{
			"google_pubsub_subscription.worker[1]":  "drift changed-outside: ack_deadline_seconds answered=517",
			"google_pubsub_subscription.worker[12]": "drift changed-outside: ack_deadline_seconds answered=389",
			"google_pubsub_subscription.mail":       "real config-edit: ack_deadline_seconds answered=240",
			"google_cloud_scheduler_job.report":     `drift changed-outside: http_target[0].headers["X-Api-Key"] answered=hidden`,
		}},
		{"kubernetes", []string{"both.log"}, map[string]string{
			"kubernetes_deployment_v1.resize":  "suspect not-read-back: " + toleration + " answered=hidden",
			"kubernetes_deployment_v1.billing": "unknown added-or-dropped: " + toleration,
			"kubernetes_deployment_v1.export":  "unknown added-or-dropped: " + toleration,
		}},
		{"azurerm", []string{"apply.log", "recording.log"}, map[string]string{
			"azurerm_dns_cname_record.www":       "suspect write-not-honoured: ttl sent=25 answered=60",
			"azurerm_dns_cname_record.cdn":       "real config-edit: ttl sent=600 answered=600",
			"azurerm_monitor_action_group.pager": "suspect write-not-honoured: " + flag + " sent=true answered=missing",
		}},
		{"azurerm", []string{"apply.log", "trace.log"}, map[string]string{
			"azurerm_dns_cname_record.www":       "suspect write-not-honoured: ttl",
			"azurerm_dns_cname_record.cdn":       "unknown no-values:",
			"azurerm_monitor_action_group.pager": "suspect write-not-honoured: " + flag,
		}},
		{"vault", []string{"apply.log", "plan.log"}, map[string]string{
			"vault_pki_secret_backend_role.devices": "suspect write-not-honoured: generate_lease",
		}},
	} {
		outputs := formats(t, withResponses(t, c.provider, c.logs...), report.Options{})
		if diff := cmp.Diff(c.want, answers(t, outputs[".json"])); diff != "" {
			t.Errorf("%s %s (-want +got):\n%s", c.provider, c.logs, diff)
		}
		for format, output := range outputs {
			if secret := secretsInBodies.FindString(output); secret != "" {
				t.Errorf("%s %s: %s has %s", c.provider, c.logs, format, secret)
			}
		}
	}
}

func TestTheBugReportHasWhatWasSentAndAnswered(t *testing.T) {
	page := formats(t, withResponses(t, "azurerm", "apply.log", "recording.log"), report.Options{})[".md"]
	if !strings.Contains(page, "| Sent | Answered |") || !strings.Contains(page, "| `25` | `25` | `25` | `60` |") ||
		strings.Contains(page, "or the provider") {
		t.Error(page)
	}
}

func TestShowHasTheAPIsValuesUnderTheirMarks(t *testing.T) {
	shown := func(show func([]parser.Run, string) (*report.States, error), runs []parser.Run, address string) string {
		states, err := show(runs, address)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := states.Write(&out, report.Layout{Format: report.Markdown}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	azurerm, aws := withResponses(t, "azurerm", "apply.log", "recording.log"), withResponses(t, "aws", "trace.log")
	if got := shown(report.Show, azurerm, "azurerm_dns_cname_record.www"); !strings.Contains(got, "| sent | answered |") {
		t.Error(got)
	}
	if got := shown(report.Show, aws, "aws_sns_topic.orders"); strings.Contains(got, "Sales") {
		t.Error(got)
	}
	if got := shown(report.ShowValues, aws, "aws_sns_topic.orders"); !strings.Contains(got, "Sales") {
		t.Error(got)
	}
	if got := shown(report.ShowValues, aws, "aws_ssm_parameter.db"); secretsInBodies.MatchString(got) {
		t.Error(got)
	}
}
