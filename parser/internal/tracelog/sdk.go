package tracelog

import (
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tftrace/tftrace/internal/evidence"
)

// This file learns from a provider's first lines whether its SDK can write dump files.

// firstUsableDumps is the release of terraform-plugin-go that names dump files by the millisecond, and not by the
// second.
var firstUsableDumps = version.Must(version.NewVersion("0.14.3"))

// linesPerStart is how many lines are looked into after each start of a provider.
const linesPerStart = 20

// providerSDKs holds what is known of each provider's SDK, by provider type.
type providerSDKs struct {
	// started has the providers that logged at all, and answering those whose SDK logs requests.
	started   map[string]bool
	answering map[string]evidence.Tristate
	// traced is set when providers log at TRACE, so that the lack of a line means something.
	traced bool
	// examined counts the lines that were looked into since a provider last started.
	examined int
}

func (s *stream) providerServes(r record) {
	if s.run == nil || len(s.run.sdks.started) >= maxLaunches {
		return
	}
	sdks := &s.run.sdks
	if sdks.started == nil {
		sdks.started = map[string]bool{}
	}
	sdks.started[providerType(r)] = true
	sdks.examined = 0
}

func (s *stream) providersTraced(record) {
	if s.run != nil {
		s.run.sdks.traced = true
	}
}

func (s *stream) request(r record) {
	if s.run == nil || !s.run.sdks.examines() {
		return
	}
	// A build from a vendor directory has no version in its paths.
	writes := evidence.Unknown
	_, rest, _ := strings.Cut(r.Field("@caller"), "terraform-plugin-go@v")
	release, _, _ := strings.Cut(rest, "/")
	if built, err := version.NewVersion(release); err == nil {
		writes = evidence.TristateOf(built.GreaterThanOrEqual(firstUsableDumps))
	}
	s.run.sdks.note(providerType(r), writes)
}

func (p *providerSDKs) sawDump(r record) {
	if p.examines() {
		p.note(providerType(r), evidence.Yes)
	}
}

func (p *providerSDKs) examines() bool {
	p.examined++
	return p.examined <= linesPerStart && len(p.answering) < maxLaunches
}

func (p *providerSDKs) note(providerType string, writes evidence.Tristate) {
	if p.answering == nil {
		p.answering = map[string]evidence.Tristate{}
	}
	if p.answering[providerType] != evidence.Yes {
		p.answering[providerType] = writes
	}
}

func (p *providerSDKs) writesDumps(providerType string) evidence.Tristate {
	writes, answers := p.answering[providerType]
	// In a JSON log a request's line names the provider as the binary claims, which may be by another name.
	for claimed := range p.answering {
		answers = answers || !p.started[claimed]
	}
	if !answers && p.started[providerType] && p.traced {
		return evidence.No
	}
	return writes
}
