package parser

import (
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/calls"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// stateReader reads the calls' values. All runs share one DumpDir, and with it one bound on memory.
type stateReader struct {
	Options
	dumps       calls.DumpDir
	overwritten map[tracelog.DumpName]bool
}

func newStateReader(options Options, overwritten map[tracelog.DumpName]bool) *stateReader {
	return &stateReader{Options: options, overwritten: overwritten}
}

// wanted holds the objects whose states are needed, each with its id where a later run shows it.
type wanted map[*object]string

func (r *stateReader) addTo(p plan) {
	if !slices.ContainsFunc(append(slices.Clone(p.history), p.merged), (*merged).mayHaveCalls) && r.ProtocolDir == "" {
		return
	}
	// Terraform normalises every address to NFC.
	focus := address.Instance(norm.NFC.String(r.Focus))
	needed, changed := wanted{}, map[evidence.Key]*object{}
	for _, object := range p.objects {
		if object.Action.Changes() || object.Address == focus {
			needed[object] = ""
			changed[object.Key()] = object
		}
	}
	for _, object := range p.mayHaveRemoved() {
		needed[object] = ""
		changed[object.Key()] = object
	}
	loader := r.open(p.merged)
	matchCalls(p.merged, loader, needed)
	hasHistory := len(p.history) > 0 && len(changed) > 0
	if hasHistory {
		p.ProviderSettings = calls.Settings(p.log, loader)
	}
	r.warn(p.merged, loader)
	if !hasHistory {
		return
	}
	types := map[string]bool{}
	for key := range changed {
		types[key.Address.Config().Type()] = true
	}
	byOldAddress := withOldAddresses(changed, p.StateChanges)
	hasApply := slices.ContainsFunc(p.history, func(earlier *merged) bool { return earlier.BeganApply })
	for _, earlier := range p.history {
		loader := r.open(earlier)
		needed := sameObjects(earlier, byOldAddress)
		if hasApply {
			addDestroyed(needed, earlier)
		}
		matchCalls(earlier, loader, needed)
		earlier.ProviderSettings = calls.Settings(earlier.log, loader)
		earlier.ApplyCalls = calls.Applied(earlier.log, loader, types)
	}
}

// mayHaveRemoved returns the objects that a vanished one refers to, and that an earlier apply updated.
// An inline list of children that is applied removes the children that other resources manage.
func (p plan) mayHaveRemoved() []*object {
	updated := map[evidence.Key]bool{}
	for _, earlier := range p.history {
		for _, object := range earlier.objects {
			if earlier.BeganApply && object.Action == evidence.Update {
				updated[object.Key()] = true
			}
		}
	}
	if len(updated) == 0 {
		return nil
	}
	isResource := map[address.Config]bool{}
	var queue []address.Config
	for _, object := range p.objects {
		isResource[object.Address.Config()] = true
		if object.Action == evidence.Create && object.InState == evidence.Yes {
			queue = append(queue, p.References[object.Address.Config()]...)
		}
	}
	referredTo := map[address.Config]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !referredTo[next] && !isResource[next] {
			queue = append(queue, p.References[next]...)
		}
		referredTo[queue[0]] = true
	}
	return slices.DeleteFunc(slices.Clone(p.objects), func(o *object) bool {
		return !updated[o.Key()] || !referredTo[o.Address.Config()]
	})
}

func (m *merged) mayHaveCalls() bool {
	return len(m.log.Calls) > 0 || m.log.Recording != nil || m.log.DumpsFailed
}

// matchCalls asks for the calls of the wanted objects, and hands the answers to the merge.
func matchCalls(run *merged, loader *calls.Loader, needed wanted) {
	if !run.mayHaveCalls() {
		return
	}
	asked := make([]*calls.Object, len(run.objects))
	for i, object := range run.objects {
		id, isWanted := needed[object]
		asked[i] = &calls.Object{Resource: &object.Resource, Times: object.times, Wanted: isWanted, ID: id}
	}
	matches := calls.Match(run.log, loader, asked)
	if matches.Incomplete {
		run.Warn("Some provider calls could not be matched to their resources, so their values are left out.")
	}
	for i, object := range run.objects {
		if found := matches.Found[asked[i]]; found != nil {
			run.addCalls(object, found)
		}
	}
}

// withOldAddresses also lists each object that the plan moves under the address that it had in the history.
func withOldAddresses(changed map[evidence.Key]*object, stateChanges []evidence.StateChange) map[evidence.Key]*object {
	listed := maps.Clone(changed)
	for _, change := range stateChanges {
		if moved := changed[change.Key()]; moved != nil && change.Kind == evidence.Moved {
			listed[evidence.Key{Address: change.From}] = moved
		}
	}
	return listed
}

func sameObjects(earlier *merged, changed map[evidence.Key]*object) wanted {
	needed := wanted{}
	for _, object := range earlier.objects {
		now := changed[object.Key()]
		switch {
		case now == nil:
		case now.Detail == nil || object.Action == evidence.Replace:
			needed[object] = ""
		default:
			needed[object] = now.Detail.Prior.ID()
		}
	}
	return needed
}

// addDestroyed asks for what an earlier run destroys, which may have taken along something that is missing now.
func addDestroyed(needed wanted, earlier *merged) {
	for _, object := range earlier.objects {
		destroys := object.Action == evidence.Delete || object.Action == evidence.Replace
		if _, isNeeded := needed[object]; destroys && !isNeeded {
			needed[object] = ""
		}
	}
}

// open finds a run's dump files. The Loader has no Dumps when there are none.
func (r *stateReader) open(run *merged) *calls.Loader {
	loader := &calls.Loader{Overwritten: r.overwritten}
	r.dumps.Missing, r.dumps.Corrupt, r.dumps.TooLarge = 0, 0, 0
	if run.log.Recording != nil {
		loader.Dumps = &r.dumps
		return loader
	}
	samples := sampleDumps(run.log.Calls)
	places := calls.DumpDirCandidates(run.log.DumpDir, filepath.Dir(run.log.LogPath))
	if r.ProtocolDir != "" {
		places = slices.Insert(places, 0, r.ProtocolDir)
	}
	for _, place := range places {
		r.dumps.Dir = r.resolve(place)
		if slices.ContainsFunc(samples, r.dumps.Holds) {
			r.Logger.Debug("found the dump files", "run", run.Position, "directory", r.dumps.Dir)
			loader.Dumps = &r.dumps
			run.Add(evidence.ProtocolData)
			return loader
		}
	}
	switch {
	case run.log.DumpsFailed:
		run.Warn("The providers could not write their dump files: " +
			"create the directory that TF_LOG_SDK_PROTO_DATA_DIR names, and plan again.")
	case len(samples) > 0:
		run.Warn("The dump files that the log names were not found, so their states are missing. " +
			"Name their directory with --protocol-dir.")
	case r.ProtocolDir != "":
		run.Warn("The log names no dump file, so --protocol-dir was not used. " +
			"It takes TF_LOG=trace and TF_LOG_SDK_PROTO_DATA_DIR in the same run.")
	}
	return loader
}

// sampleDumps names a few files from all over a run: one of them is enough to tell its directory.
func sampleDumps(logged []*tracelog.Call) []tracelog.DumpName {
	const samples = 50
	var names []tracelog.DumpName
	for i := 0; i < len(logged); i += 1 + len(logged)/samples {
		if parts := logged[i].Parts; len(parts) > 0 {
			names = append(names, parts[0].File)
		}
	}
	return names
}

func (r *stateReader) warn(run *merged, loader *calls.Loader) {
	if lost := loader.Discarded + r.dumps.Corrupt; lost > 0 && run.log.Recording == nil {
		run.Warn("Discarded %d dump files that were overwritten or corrupt. "+
			"-parallelism=1 or `tftrace plan` avoids that.",
			lost)
	} else if lost > 0 {
		run.Warn(damagedRecording)
	}
	if r.dumps.Missing > 0 {
		run.Warn("%d dump files that the log names are missing, or are no regular files.", r.dumps.Missing)
	}
	if r.dumps.TooLarge > 0 {
		run.Warn("Skipped %d values that are past the limits on size and depth.", r.dumps.TooLarge)
	}
}
