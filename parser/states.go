package parser

import (
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/calls"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// stateReader reads the calls' values. All runs share one Folder, and with it one bound on memory.
type stateReader struct {
	Options
	folder      calls.DumpFolder
	overwritten map[tracelog.DumpName]bool
}

func newStateReader(options Options, overwritten map[tracelog.DumpName]bool) *stateReader {
	return &stateReader{Options: options, overwritten: overwritten}
}

func (r *stateReader) addTo(p plan) {
	wanted, changed := calls.Wanted{}, map[evidence.Key]*tracelog.Object{}
	for _, object := range p.Objects {
		if object.Action.Changes() || object.Address == address.Instance(r.Focus) {
			wanted[object], changed[object.Key()] = "", object
		}
	}
	loader := r.open(p.Run)
	calls.Tie(p.Run, loader, wanted)
	if len(p.history) > 0 && len(wanted) > 0 {
		addSettings(p.Run, loader)
	}
	r.warn(p.Run, loader)
	for _, earlier := range p.history {
		if len(changed) == 0 {
			break
		}
		loader := r.open(earlier)
		calls.Tie(earlier, loader, sameObjects(earlier, changed))
		addSettings(earlier, loader)
		addApplied(earlier, loader, changed)
	}
}

func sameObjects(earlier *tracelog.Run, changed map[evidence.Key]*tracelog.Object) calls.Wanted {
	wanted := calls.Wanted{}
	for _, object := range earlier.Objects {
		if now := changed[object.Key()]; now != nil && now.Detail != nil && object.Action != evidence.Replace {
			wanted[object] = now.Detail.Prior.ID()
		} else if now != nil {
			wanted[object] = ""
		}
	}
	return wanted
}

// open finds a run's dump files. The Loader has no Folder when there are none.
func (r *stateReader) open(run *tracelog.Run) *calls.Loader {
	loader := &calls.Loader{Overwritten: r.overwritten}
	r.folder.Missing, r.folder.Torn, r.folder.TooLarge = 0, 0, 0
	if run.Recording != nil {
		loader.Folder = &r.folder
		return loader
	}
	var samples []tracelog.DumpName
	for i := 0; i < len(run.Calls); i += 1 + len(run.Calls)/50 {
		if parts := run.Calls[i].Parts; len(parts) > 0 {
			samples = append(samples, parts[0].File)
		}
	}
	places := calls.DumpPlaces(run.DumpDir, filepath.Dir(run.LogPath))
	if r.ProtocolDir != "" {
		places = slices.Insert(places, 0, r.ProtocolDir)
	}
	for _, place := range places {
		r.folder.Dir = r.resolve(place)
		if slices.ContainsFunc(samples, r.folder.Holds) {
			r.Logger.Debug("found the dump files", "run", run.Position, "folder", r.folder.Dir)
			loader.Folder = &r.folder
			run.Add(evidence.ProtocolData)
			return loader
		}
	}
	switch {
	case run.Unwritten:
		run.Warn("The providers could not write their dump files: create the folder that TF_LOG_SDK_PROTO_DATA_DIR names, and plan again.")
	case len(samples) > 0:
		run.Warn("The dump files that the log names were not found, so their states are missing. Name their folder with --protocol-dir.")
	case r.ProtocolDir != "":
		run.Warn("The log names no dump file, so --protocol-dir was not used. It takes TF_LOG=trace and TF_LOG_SDK_PROTO_DATA_DIR in the same run.")
	}
	return loader
}

func (r *stateReader) warn(run *tracelog.Run, loader *calls.Loader) {
	if lost := loader.Discarded + r.folder.Torn; lost > 0 && run.Recording == nil {
		run.Warn("Discarded %d dump files that were overwritten or torn. -parallelism=1 or `tftrace plan` avoids that.", lost)
	} else if lost > 0 {
		run.Warn("Some of the recording is damaged, and was left out.")
	}
	if r.folder.Missing > 0 {
		run.Warn("%d dump files that the log names are missing, or are no regular files.", r.folder.Missing)
	}
	if r.folder.TooLarge > 0 {
		run.Warn("Skipped %d values that are past the limits on size and depth.", r.folder.TooLarge)
	}
}

// addSettings reads the provider blocks, which tell a new default from an edit of the provider's configuration.
func addSettings(run *tracelog.Run, loader *calls.Loader) {
	run.Settings = map[string][]value.Value{}
	for _, call := range run.Calls {
		if call.RPC == recording.Configure && loader.Folder != nil {
			run.Settings[call.Type] = append(run.Settings[call.Type], loader.Load(call, recording.Config))
		}
	}
}

func addApplied(run *tracelog.Run, loader *calls.Loader, changed map[evidence.Key]*tracelog.Object) {
	types := map[string]bool{}
	for key := range changed {
		types[key.Address.Config().Type()] = true
	}
	for _, call := range run.Calls {
		if call.RPC != recording.ApplyChange || !types[call.Type] || loader.Folder == nil {
			continue
		}
		config := loader.Load(call, recording.Config)
		run.Applied = append(run.Applied, evidence.Applied{
			Type: call.Type, Config: config,
			Sent: loader.Load(call, recording.PlannedState).Or(config), Answered: loader.Load(call, recording.NewState),
		})
	}
}
