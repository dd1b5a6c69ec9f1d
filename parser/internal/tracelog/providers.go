package tracelog

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// launch is one start of a provider's executable. Outside Terraform's own layout only its type is known.
type launch struct {
	source        address.Provider
	name, version string
	planning      bool
}

// maxLaunches bounds the different executables that are kept for one run.
const maxLaunches = 1000

func (s *stream) launch(r record) {
	run := s.current()
	steps := strings.FieldsFunc(r.Field("path"), func(c rune) bool { return c == '/' || c == '\\' })
	if run.phase == applying {
		run.applyPlugins.started++
	}
	if len(steps) == 0 || run.phase == applying {
		return
	}
	file, isProvider := strings.CutPrefix(strings.TrimSuffix(steps[len(steps)-1], ".exe"), "terraform-provider-")
	if !isProvider {
		return
	}
	name, rest, _ := strings.Cut(file, "_")
	version, _, _ := strings.Cut(strings.TrimPrefix(rest, "v"), "_")
	started := launch{name: name, planning: run.Walked}
	// HOST/NAMESPACE/TYPE/VERSION/PLATFORM/FILE
	if n := len(steps); n >= 6 && isVersion(steps[n-3]) && strings.Contains(steps[n-2], "_") {
		started.source = address.Provider(strings.Join(steps[n-6:n-3], "/"))
		version = steps[n-3]
		run.Platform = steps[n-2]
	}
	if isVersion(version) {
		started.version = version
		if len(run.launches) < maxLaunches && !slices.Contains(run.launches, started) {
			run.launches = append(run.launches, started)
		}
	}
}

func (s *stream) pluginExited(record) {
	if s.run != nil && s.run.applyPlugins.started > s.run.applyPlugins.exited {
		s.run.applyPlugins.exited++
	}
}

func isVersion(text string) bool {
	return text != "" && text[0] >= '0' && text[0] <= '9' && strings.Contains(text, ".")
}

func (s *stream) selection(r record) {
	run, words := s.current(), strings.Fields(r.rest())
	s.budget.spend(entryCost + len(r.head))
	switch {
	case len(words) > 3 && words[0] == "provider" && words[2] == "has" && isVersion(words[3]):
		if run.selected == nil {
			run.selected = map[address.Provider]string{}
		}
		run.selected[address.Provider(words[1])] = words[3]
	case len(words) > 4 && words[0] == "skipping" && words[4] == "overridden":
		run.Provider(address.Provider(words[1])).Overridden = true
	}
}

func (s *stream) providerRemark(r record) {
	rest := r.rest()
	if source, overridden := strings.CutSuffix(rest, " is overridden by dev_overrides"); overridden {
		s.current().Provider(address.Provider(source)).Overridden = true
	} else if _, after, quoted := text.CutQuoted(rest); quoted {
		if text, unexpected := strings.CutPrefix(after, " produced an unexpected new value for "); unexpected {
			s.unexpectedValue(r, text)
		} else if text, invalid := strings.CutPrefix(after, " produced an invalid plan for "); invalid {
			s.invalidPlan(r, text)
		}
	}
}

// versionsOf lists the versions of a provider among the launches.
func versionsOf(source address.Provider, launches []launch) []string {
	var versions []string
	for _, l := range launches {
		isProvider := l.source == source || (l.source == "" && l.name == source.Type())
		if isProvider && !slices.Contains(versions, l.version) {
			versions = append(versions, l.version)
		}
	}
	return versions
}

// resolveProviders gives each object its provider, and each provider the version that ran.
func (r *Run) resolveProviders() {
	used := map[address.Provider]bool{}
	for _, source := range r.needs {
		used[source] = true
		r.Provider(source)
	}
	for source, entry := range r.Providers {
		if !used[source] {
			delete(r.Providers, source)
		} else if !entry.Overridden {
			r.resolveVersion(entry)
		}
		entry.WritesDumps = r.sdks.writesDumps(source.Type())
	}
	for _, object := range r.Objects {
		object.Provider = r.ProviderOf(object.Address)
		object.NoProviderBlock = !r.Interleaved && r.instances.lacksBlock(object.Address.Config(), object.Provider)
		if entry := r.Providers[object.Provider]; entry != nil && entry.Several {
			// Only a provider that was started for a plan walk before the action can have made it.
			before := slices.Clone(r.launches[:min(object.launches, len(r.launches))])
			before = slices.DeleteFunc(before, func(l launch) bool { return !l.planning })
			if versions := versionsOf(object.Provider, before); len(versions) == 1 {
				object.ProviderVersion = versions[0]
			}
		}
	}
}

// ProviderOf returns the provider that the graph gave a resource, or "".
func (r *Run) ProviderOf(addr address.Instance) address.Provider { return r.needs[addr.Config()] }

func (r *Run) resolveVersion(entry *evidence.Provider) {
	switch versions := versionsOf(entry.Address, r.launches); {
	case len(versions) == 1:
		entry.Ran = versions[0]
	case len(versions) > 1:
		entry.Several = true
	case !r.Interleaved:
		entry.Ran = r.selected[entry.Address]
	}
}
