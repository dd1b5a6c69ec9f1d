package tracelog

import (
	"testing"

	"github.com/tftrace/tftrace/internal/recording"
)

const plannedDump = "1798216791727_PlanResourceChange_Response_PlannedState.msgpack"

func TestSplitDumpPath(t *testing.T) {
	for _, want := range []string{"dumps", "/home/user/a b", `C:\Users\me\dumps`} {
		dir, name, rpc, part, ok := splitDumpPath(want + `\` + plannedDump)
		if !ok || dir != want || name != plannedDump || rpc != "PlanResourceChange" || part != "PlannedState" {
			t.Errorf("%s: got %s, %s, %s, %s", want, dir, name, rpc, part)
		}
	}
	if _, _, rpc, _, _ := splitDumpPath("1_ConfigureProvider_Request_Config.msgpack"); rpc != recording.Configure {
		t.Errorf("protocol 6 configures with %s", rpc)
	}
	for _, other := range []string{
		"", "/home/user/.ssh/id_rsa", "d/terraform.tfstate.json", plannedDump + "/../key.json", "d/x_Plan_Request_Config.json",
		"d/1_Plan_Other_Config.json", "d/1_Plan_Request_Config.empty", "d/1_Plan_Request_Private", "d/1_Plan_Request_key:stream.json",
	} {
		if _, name, _, _, ok := splitDumpPath(other); ok {
			t.Errorf("%s passed as %s", other, name)
		}
	}
}
