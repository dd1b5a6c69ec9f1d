package recorder

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

// settingsDigest stands for a provider block in a recording, so that two plans can be shown to have had the same one.
// It covers only what is set, so a version that adds an argument gives the same digest. It covers no secret, since
// a digest would confirm a guess at one. It is "" when the block cannot be compared.
func settingsDigest(block *value.Schema, encoded []byte, secrets []string) string {
	settings, _, err := value.FromMsgpack(encoded)
	if err != nil || block == nil || settings.Contains(value.Unknown) {
		return ""
	}
	settings = value.Annotate(block, settings)
	// The policy treats the block as it would the configuration of a resource.
	holder := &evidence.Resource{Detail: &evidence.Detail{Schema: block, States: evidence.States{Config: settings}}}
	run := &evidence.Run{
		Secrets: secrets, ProviderSettings: map[string][]value.Value{"": {settings}},
		Resources: []*evidence.Resource{holder},
	}
	writer := &settingsWriter{scope: redact.New([]*evidence.Run{run}, false).Scope(holder)}
	text := writer.canonical(nil, settings)
	if writer.lacksInherited {
		return ""
	}
	digest := sha256.Sum256([]byte(text))
	return hex.EncodeToString(digest[:16])
}

// settingsWriter gives equal settings one text.
type settingsWriter struct {
	scope redact.Scope
	// lacksInherited is set when a secret was left out of what resources inherit, where an edit of it would change a
	// plan unseen.
	lacksInherited bool
}

// canonical returns "" for a value that is left out.
func (w *settingsWriter) canonical(path value.Path, v value.Value) string {
	if v.Kind == value.Null {
		return ""
	}
	if len(path) > 0 && w.scope.IsSecret(path, v) {
		w.lacksInherited = w.lacksInherited || isInherited(path.Top())
		return ""
	}
	if v.Scalar() {
		return strconv.Quote(v.Text)
	}
	stepTo := v.Steps(path)
	var items []string
	for i, item := range v.Items() {
		text := w.canonical(path.Child(stepTo(i)), item)
		switch {
		case v.Kind == value.List:
			// A block counts even when nothing is set in it.
			items = append(items, "("+text+")")
		case text != "":
			items = append(items, strconv.Quote(v.Keys()[i])+"("+text+")")
		}
	}
	if v.Form == value.Set {
		slices.Sort(items)
	}
	return strings.Join(items, "")
}

// isInherited knows default_tags, default_labels, ignore_annotations and their like.
func isInherited(argument string) bool {
	endsWith := func(kind string) bool { return strings.HasSuffix(argument, kind) }
	return slices.ContainsFunc([]string{"tags", "labels", "annotations"}, endsWith)
}
