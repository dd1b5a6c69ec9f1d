package tracelog

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// This file reads the providers' own lines about their calls.

var partsByRPC = map[recording.RPC][]recording.Part{
	recording.UpgradeState: {recording.UpgradedState},
	recording.ReadResource: {recording.CurrentState, recording.NewState},
	recording.PlanChange:   {recording.Config, recording.PriorState, recording.ProposedState, recording.PlannedState},
	recording.ApplyChange:  {recording.Config, recording.PlannedState, recording.NewState},
	recording.Configure:    {recording.Config},
}

func (s *stream) dumpFile(r record) {
	dir, name, rpc, part, ok := splitDumpPath(r.Field("tf_proto_data_file"))
	known := slices.Index(partsByRPC[rpc], part)
	if !ok || known < 0 {
		return
	}
	// Cloned, so that the rest of the path is not kept with it.
	name = DumpName(strings.Clone(string(name)))
	s.budget.spend(entryCost + len(name))
	call := s.call(r, rpc)
	if writer, taken := s.writers[name]; taken && (writer == nil || writer != call) {
		s.Overwritten[name] = true
	}
	s.writers[name] = call
	if call == nil {
		return
	}
	if s.run.DumpDir == "" {
		s.run.DumpDir = strings.Clone(dir)
	}
	s.run.sdks.sawDump(r)
	call.Parts = append(call.Parts, Part{Name: partsByRPC[rpc][known], File: name})
}

func (s *stream) dumpFailed(record) { s.current().DumpsFailed = true }

func (s *stream) hint(r record) {
	if s.recording != nil {
		return
	}
	name := r.Field("tf_attribute_path")
	if call := s.call(r, recording.PlanChange); call != nil && value.IsIdentifier(name) && len(call.Hints) < maxNotes {
		s.budget.spend(entryCost + len(name))
		call.Hints = append(call.Hints, name)
		s.run.modifiers.await(typedAttribute{call.Type, name})
	}
}

// call returns the call that a provider's line is about, or nil for one that the plan does not rest on.
func (s *stream) call(r record, rpc recording.RPC) *Call {
	run, id := s.current(), r.Field("tf_req_id")
	afterPlan := run.phase == applying && rpc != recording.ApplyChange
	throwaway := run.phase == refreshing && rpc == recording.PlanChange
	if id == "" || afterPlan || throwaway {
		return nil
	}
	// The header's time is when core read the line, which may be long after.
	at := framing.ParseTime(r.Field("timestamp"))
	if at == 0 && s.test != nil {
		// Inside a test, the provider writes the header itself.
		at = r.Time()
	}
	call := run.byRequest[id]
	if call == nil {
		call = run.addCall(&Call{ID: id, RPC: rpc, Type: r.Field("tf_resource_type"), Began: at})
		if rpc == recording.Configure {
			call.Type = providerType(r)
		}
	}
	call.Ended = at
	return call
}

func (r *Run) addCall(call *Call) *Call {
	if r.byRequest == nil {
		r.byRequest = map[string]*Call{}
	}
	r.budget.spend(2*entryCost + len(call.ID) + len(call.Type))
	r.byRequest[call.ID] = call
	r.Calls = append(r.Calls, call)
	return call
}

// providerType takes the type from the logger's name. In a JSON log an SDK's lines have only the address that the
// binary claims.
func providerType(r record) string {
	logger := string(r.Head[:len(r.Head)-len(r.head)])
	if r.IsJSON() {
		logger = r.Field("@module")
	}
	if _, name, found := strings.Cut(logger, "terraform-provider-"); found {
		return name[:strings.IndexAny(name+":", "_.:")]
	}
	claimed := r.Field("tf_provider_addr")
	return claimed[strings.LastIndexByte(claimed, '/')+1:]
}
