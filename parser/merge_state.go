package parser

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser/internal/statefile"
)

// This file is the part of the merge that takes in the state file beside a log. merge.go states the precedence.

// storedState is the state that a run read.
type storedState struct {
	*statefile.State
	// inRoot is as in loggedFile.
	inRoot bool
	// movedFrom leads from each address that the plan moves to, back to the one under which the state has it.
	movedFrom map[address.Instance]address.Instance
}

// lacksValues reports whether the object changes, and no source has its whole states.
func (o *object) lacksValues() bool {
	if !o.Action.Compares() || o.Detail == nil {
		return o.Action.Compares()
	}
	return o.Detail.FromPlanText() || (!o.Detail.Prior.Present() && len(o.Detail.Candidates) == 0)
}

// addState gives the stored value to each changing object whose states no other source has.
func (m *merged) addState(options Options) {
	if m.log.Recording != nil || m.log.Interleaved || !slices.ContainsFunc(m.objects, (*object).lacksValues) {
		return
	}
	m.state = m.findState(options)
	if m.state == nil {
		return
	}
	m.Secrets = slices.Concat(m.Secrets, m.state.Secrets())
	for _, object := range m.objects {
		if object.lacksValues() {
			m.addStored(object)
		}
	}
}

func (m *merged) addStored(object *object) {
	detail, stored := object.Details(), m.stored(object.Key())
	detail.Directory = &evidence.Directory{Tainted: stored.Tainted}
	detail.OtherMarks = slices.Concat(detail.OtherMarks, stored.Marks)
	// The provider's upgrade may have changed any value.
	if !object.SchemaUpgraded {
		detail.Directory.Stored = stored.Attributes
	}
}

// stored returns an object, changing or not, as the state file has it. Without that file its Attributes are absent.
func (m *merged) stored(key evidence.Key) statefile.Object {
	if m.state == nil {
		return statefile.Object{}
	}
	// A move names an instance, a resource or a module, each of which is a start of the address.
	for end := len(key.Address); end > 0 && len(m.state.movedFrom) > 0; end-- {
		if from, moved := m.state.movedFrom[key.Address[:end]]; moved && key.Address.Within(key.Address[:end]) {
			key.Address = from + key.Address[end:]
			break
		}
	}
	return m.state.Object(key)
}

// findState returns the state whose lineage and serial the log names, or nil. After an apply that is the backup.
func (m *merged) findState(options Options) *storedState {
	path := m.log.Files.State
	if path == "" || m.State.Lineage == "" {
		return nil
	}
	var refusal string
	for _, file := range slices.Concat(m.loggedFiles(path, options), m.loggedFiles(path+".backup", options)) {
		state, err := readState(file.path, m.State)
		if err != nil {
			refusal = cmp.Or(refusal, fmt.Sprintf("The state %s is not used: %v.", file.name, err))
			continue
		}
		m.Use(evidence.StateFile, file.name)
		found := &storedState{State: state, inRoot: file.inRoot, movedFrom: map[address.Instance]address.Instance{}}
		for _, change := range m.log.StateChanges {
			if change.Kind == evidence.Moved {
				found.movedFrom[change.Address] = change.From
			}
		}
		return found
	}
	if refusal != "" {
		m.Warn("%s", refusal)
	}
	return nil
}

func readState(path string, logged evidence.StateID) (*statefile.State, error) {
	if err := checkSize(path, statefile.MaxSize); err != nil {
		return nil, err
	}
	content, err := text.ReadFile(path, statefile.MaxSize)
	if err != nil {
		return nil, err
	}
	if statefile.IDOf(content) != logged {
		return nil, fmt.Errorf("it is not the one that the log read, which had serial %s", logged.Serial)
	}
	return statefile.Parse(content)
}

// checkSize refuses a file that is too large before any of it is read.
func checkSize(path string, limit int64) error {
	info, err := os.Stat(path)
	if err == nil && info.Size() > limit {
		return fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	return err
}

// loggedFile is a file that a log names.
type loggedFile struct {
	// path is where it is, and name what a report calls it: its path from the root module, or else its last step.
	path, name string
	// inRoot is set when it was found from the directory that is taken for the root module.
	inRoot bool
}

// loggedFiles returns the regular files that a path in the log may mean. A pipe or a device is never opened.
func (m *merged) loggedFiles(logged string, options Options) []loggedFile {
	root := cmp.Or(m.Cache, m.Dir)
	var files []loggedFile
	for _, dir := range slices.Concat([]string{root}, rootModuleCandidates(m, options)) {
		if dir == "" {
			continue
		}
		for _, suffix := range pathSuffixes(logged) {
			file := loggedFile{path: filepath.Join(dir, suffix), name: filepath.ToSlash(suffix), inRoot: dir == root}
			if filepath.IsAbs(suffix) {
				file.path, file.name = suffix, filepath.Base(suffix)
			}
			isListed := slices.ContainsFunc(files, func(other loggedFile) bool { return other.path == file.path })
			if fspath.IsRegular(file.path) && !isListed {
				files = append(files, file)
			}
		}
	}
	return files
}
