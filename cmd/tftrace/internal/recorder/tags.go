package recorder

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/tftrace/tftrace/internal/config"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/value"
)

// The protocol carries no address, but core adds one to every warning that it passes on.
// So a response that changes something may get a tag: a warning that holds its call's id.
const tagPrefix = "tftrace call "

func (id callID) tag() string { return tagPrefix + strconv.FormatInt(int64(id), 10) }

func parseTag(summary string) (callID, bool) {
	digits, tagged := strings.CutPrefix(summary, tagPrefix)
	id, err := strconv.ParseInt(digits, 10, 64)
	return callID(id), tagged && err == nil
}

// tagBudget bounds the bytes that core parses for our tags, at some 3 MB a second. To render a warning, it parses
// the resource's whole file again.
const tagBudget = 512 << 10

// tagger chooses the calls to tag.
type tagger struct {
	mutex sync.Mutex
	// left is how many more tags the budget allows.
	left int
	// untagged holds the digest of the configuration of the calls without a tag, by what the plan will show of them.
	untagged map[shownAs][sha256.Size]byte
}

// shownAs is what the parser matches a call by: its prior state or, for a create, its planned state.
type shownAs struct {
	resourceType
	fingerprint uint64
}

func newTagger(largestFile int64) *tagger {
	return &tagger{left: int(tagBudget / max(largestFile, 1)), untagged: map[shownAs][sha256.Size]byte{}}
}

// wants is asked about each call that changes something. Past the budget, it tags only a call that its values would
// not tell from another, such as the second of two objects without an id whose configurations differ.
func (t *tagger) wants(of resourceType, call planCall) bool {
	shown := call.prior
	if shown.Kind != value.Map {
		shown = call.planned
	}
	key, configured := shownAs{of, shown.Fingerprint()}, sha256.Sum256(call.config)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.left > 0 {
		t.left--
		return true
	}
	if other, seen := t.untagged[key]; seen {
		return other != configured
	}
	t.untagged[key] = configured
	return false
}

// largestFile returns the size of the largest file of the root module and of the installed modules.
func largestFile(dir *terraform.WorkingDir) (size int64) {
	modules := []string{dir.Dir}
	for _, module := range config.InstalledModules(dir.DataDir) {
		if filepath.IsAbs(module) {
			modules = append(modules, module)
		} else {
			modules = append(modules, filepath.Join(dir.Dir, module))
		}
	}
	for _, module := range modules {
		files := os.DirFS(module)
		entries, _ := fs.ReadDir(files, ".")
		for _, entry := range entries {
			if !config.IsModuleFile(entry.Name()) {
				continue
			}
			if info, err := fs.Stat(files, entry.Name()); err == nil {
				size = max(size, info.Size())
			}
		}
	}
	return size
}
