package config

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file reads the copy of the configuration that a saved plan holds, and what stands in for a log's graph there.

// snapshot holds each module's files under tfconfig/m-KEY, where KEY is the path of its calls, such as app.db.
type snapshot struct {
	archive fs.FS
	// entries maps each module's directory to its place in the archive.
	entries map[string]string
}

func (s *snapshot) read(file string, limit int64) ([]byte, bool) {
	name := path.Join(s.entries[path.Dir(file)], path.Base(file))
	if info, err := fs.Stat(s.archive, name); err != nil || info.Size() < 0 || info.Size() > limit {
		return nil, false
	}
	content, err := fs.ReadFile(s.archive, name)
	return content, err == nil
}

func (s *snapshot) fileNames(dir string) []string {
	var names []string
	// A module that is not there has no files.
	entries, _ := fs.ReadDir(s.archive, s.entries[path.Clean(dir)])
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// OpenSnapshot returns the configuration within a saved plan.
func OpenSnapshot(archive fs.FS, tool evidence.Tool) *Tree {
	copied := &snapshot{archive: archive, entries: map[string]string{"tfconfig": "tfconfig"}}
	t := newTree(loader{snapshot: copied, openTofu: tool.Name == "opentofu"})
	t.installed = map[string]string{}
	manifest, _ := copied.read("tfconfig/modules.json", maxBytes)
	for _, module := range gjson.ParseBytes(manifest).ForEach {
		key, dir := module.Get("Key").Str, path.Clean(strings.ReplaceAll(module.Get("Dir").Str, `\`, "/"))
		t.installed[key], copied.entries[dir] = dir, "tfconfig/m-"+key
	}
	t.Root = newInstance(t.readModule("."))
	return t
}

// MayBeSensitive reports whether a variable is sensitive, or is declared where it cannot be read.
func (in *Instance) MayBeSensitive(variable string) bool {
	declared := in.Block("var." + variable)
	return !declared.Exists() || in.broken || MayBeTrue(declared.Argument("sensitive"))
}

// Outline is what a whole configuration refers to, by the names of core's graph.
type Outline struct {
	// References and LocalModules are as in evidence.Run. References is nil unless every module could be read.
	References   map[address.Config][]address.Config
	LocalModules map[address.Config]bool
	// Arguments has those of each resource block, as in evidence.Detail.
	Arguments map[address.Config]map[string][]address.Config
	// Secrets are the constants that are given to the sensitive variables of child modules.
	Secrets []string

	broken bool
}

// Outline reads every module.
func (t *Tree) Outline() Outline {
	o := Outline{
		References: map[address.Config][]address.Config{}, LocalModules: map[address.Config]bool{},
		Arguments: map[address.Config]map[string][]address.Config{},
	}
	t.outlineModule(&o, t.Root, "", nil)
	for from, targets := range o.References {
		o.References[from] = slices.Compact(slices.Sorted(slices.Values(targets)))
	}
	if o.broken {
		o.References = nil
	}
	return o
}

// outlineModule takes the module's path with its final dot, and what depends_on names in its call and those above.
func (t *Tree) outlineModule(o *Outline, m *Instance, prefix string, waitsFor []address.Config) {
	t.stepsLeft -= stepsPerItem * (len(m.Blocks) + len(m.locals))
	if m.broken || !t.Enter() {
		o.broken = true
		return
	}
	defer t.Leave()
	o.LocalModules[address.Config(prefix)] = !m.Downloaded
	for name, expr := range m.locals {
		o.link(prefix+"local."+name, referencesIn(expr, prefix))
	}
	for name := range m.Blocks {
		block, vertex := m.Block(name), prefix+name
		switch kind, label, _ := strings.Cut(name, "."); kind {
		case "var":
			if prefix != "" && m.MayBeSensitive(label) {
				o.addSecrets(block, "default")
				o.addSecrets(m.Call, label)
			}
		case "output":
			o.link(vertex, referencesOf(block, "value", prefix))
			// A reference to a whole module is one to each of its outputs.
			o.link(strings.TrimSuffix(prefix, "."), []address.Config{address.Config(vertex)})
		case "module":
			t.outlineCall(o, m, prefix, label, waitsFor)
		default:
			o.addResource(block, address.Config(vertex), waitsFor)
		}
	}
}

func (t *Tree) outlineCall(o *Outline, parent *Instance, prefix, name string, waitsFor []address.Config) {
	call, inner := parent.Block("module."+name), prefix+"module."+name+"."
	for argument, targets := range argumentsOf(call, prefix) {
		o.link(inner+"var."+argument, targets)
		if slices.Contains(targets, address.Config(prefix+"each.value")) {
			o.link(inner+"var."+argument, referencesOf(call, "for_each", prefix))
		}
	}
	o.link(prefix+everything, []address.Config{address.Config(inner + everything)})
	if child := t.Child(parent, name, cty.NilVal); child != nil {
		t.outlineModule(o, child, inner, slices.Concat(waitsFor, dependsOn(call, prefix)))
	}
}

// everything, after a module's path, names a vertex that leads to each of its resources.
const everything = "*"

func (o *Outline) addResource(block Block, vertex address.Config, waitsFor []address.Config) {
	prefix := vertex.Module()
	o.Arguments[vertex] = argumentsOf(block, prefix)
	targets := slices.Concat(referencesOf(block, "count", prefix), referencesOf(block, "for_each", prefix),
		dependsOn(block, prefix))
	for _, referredTo := range o.Arguments[vertex] {
		targets = append(targets, referredTo...)
	}
	if triggers := lifecycleArgument(block, "replace_triggered_by"); triggers != nil {
		targets = append(targets, referencesIn(triggers.Expr, prefix)...)
	}
	if vertex.IsData() {
		targets = append(targets, waitsFor...)
	}
	o.link(string(vertex), targets)
	o.link(prefix+everything, []address.Config{vertex})
}

func dependsOn(block Block, prefix string) []address.Config {
	targets := referencesOf(block, "depends_on", prefix)
	for i, target := range targets {
		if target.Local() == "" {
			targets[i] = target + "." + everything
		}
	}
	return targets
}

func (o *Outline) link(from string, targets []address.Config) {
	if len(targets) > 0 {
		o.References[address.Config(from)] = append(o.References[address.Config(from)], targets...)
	}
}

func (o *Outline) addSecrets(block Block, name string) {
	if argument := block.Argument(name); argument != nil {
		constant := newMeter()
		o.Secrets = append(o.Secrets, scalars(constant.prepare(argument.Expr, false))...)
	}
}
