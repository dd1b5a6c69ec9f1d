package alike

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/value"
)

// recordedKinds lists every causing attribute that is alike; no other may be.
// The edits among them are why an equivalence is no proof.
var recordedKinds = map[string]map[string]Kind{
	"quirk-perpetual": {
		"quirk6_profile.empty_map labels": Emptiness, "quirk6_profile.empty_string description": Emptiness,
		"quirk6_profile.null_list aliases": Emptiness, "quirk_lazy_setting.case protocol": LetterCase,
		"quirk_lazy_setting.duration ttl": Duration, "quirk_service.timeout_off timeout": NumberAsString,
		"quirk_setting.case protocol": LetterCase, "quirk_setting.dot hostname": TrailingDot,
		"quirk_setting.duration ttl": Duration, "quirk_setting.instant expires_at": Instant,
		"quirk_setting.json policy": JSONFormat, "quirk_setting.json_order actions": Order,
		"quirk_setting.list_order servers": Order, "quirk_setting.newline script": Whitespace,
		"quirk_setting.number threshold": NumberFormat, "quirk_setting.server_fields container": ServerAdded,
		"quirk_setting.size memory": Size, "quirk_setting.yaml manifest": YAMLFormat,
	},
	"quirk-lookalikes": {
		"quirk6_thing.null_to_empty items": Emptiness, "quirk_thing.password secret": LetterCase,
		"quirk_verbatim_setting.argument_order actions": Order, "quirk_verbatim_setting.case_changed script": LetterCase,
		"quirk_verbatim_setting.dot hostname": TrailingDot, "quirk_verbatim_setting.key_added container": ServerAdded,
		"quirk_verbatim_setting.key_deleted container": ServerAdded, "quirk_verbatim_setting.newline script": Whitespace,
		"quirk_verbatim_setting.path_case script": LetterCase, "quirk_verbatim_setting.release threshold": NumberFormat,
		"quirk_verbatim_setting.server_order servers": Order,
	},
	"real-edits-lookalikes": {
		"aws_cloudwatch_event_target.reformatted input": JSONFormat, "aws_cloudwatch_event_target.steps input": Order,
		"aws_sns_topic.tag_case tags": LetterCase, "aws_ssm_parameter.newline insecure_value": Whitespace,
		"aws_ssm_parameter.version insecure_value": NumberFormat, "aws_vpc_dhcp_options.dns_order domain_name_servers": Order,
	},
}

func TestRecordedAttributes(t *testing.T) {
	for name, want := range recordedKinds {
		dir := fixtures.Unpack(t, name)
		text, err := os.ReadFile(filepath.Join(dir, "plan.json"))
		if err != nil {
			t.Fatal(err)
		}
		changes := map[string]value.Value{}
		for _, entry := range parsed(string(text)).Field("resource_changes").Items() {
			changes[entry.Field("address").Text] = entry.Field("change")
		}
		got := map[string]Kind{}
		for _, expected := range fixtures.Expected(t, dir).Changes {
			change := changes[expected.Address]
			for _, attribute := range expected.RootAttributes {
				if equivalence, ok := Compare(change.Field("before").Field(attribute), change.Field("after").Field(attribute)); ok {
					got[expected.Address+" "+attribute] = equivalence.Kind
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
