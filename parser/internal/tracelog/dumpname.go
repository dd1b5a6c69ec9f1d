package tracelog

import (
	"strings"

	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
)

// DumpName is a dump file's base name: 1798216791727_PlanResourceChange_Response_PlannedState.msgpack.
type DumpName string

// splitDumpPath takes a logged path apart, with the separators of any system. It refuses any other name
// than a dump's, since the log may come from a stranger.
func splitDumpPath(logged string) (dir string, name DumpName, rpc recording.RPC, part recording.Part, ok bool) {
	cut := strings.LastIndexAny(logged, `/\`)
	base := logged[cut+1:]
	stem, isData := strings.CutSuffix(base, ".msgpack")
	if !isData {
		stem, isData = strings.CutSuffix(base, ".json")
	}
	fields := strings.Split(stem, "_")
	if !isData || len(fields) != 4 {
		return "", "", "", "", false
	}
	isTime := fields[0] != "" && strings.Trim(fields[0], "0123456789") == ""
	isDirection := fields[2] == "Request" || fields[2] == "Response"
	if !isTime || !isDirection || !value.IsIdentifier(fields[1]+fields[3]) {
		return "", "", "", "", false
	}
	rpc = recording.RPC(fields[1])
	if rpc == "ConfigureProvider" {
		rpc = recording.Configure
	}
	return logged[:max(cut, 0)], DumpName(base), rpc, recording.Part(fields[3]), true
}
