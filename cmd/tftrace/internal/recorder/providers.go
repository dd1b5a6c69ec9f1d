package recorder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
)

const reattachVariable = "TF_REATTACH_PROVIDERS"

// release is a provider that is to run behind a proxy.
type release struct {
	provider address.Provider
	// locked is empty for a version that replaces the locked one.
	version, locked, executable string
}

// startProxies starts a proxy for each provider that the user has not replaced with their own.
func (s *session) startProxies() error {
	attached := map[string]json.RawMessage{}
	if own := s.dir.Env.Get(reattachVariable); own != "" {
		if err := json.Unmarshal([]byte(own), &attached); err != nil || attached == nil {
			return fmt.Errorf("%s is no JSON object; fix or unset it", reattachVariable)
		}
	}
	releases, err := s.chooseReleases(attached)
	if err != nil {
		return err
	}
	started := make([]*provider.Proxy, len(releases))
	var starting errgroup.Group
	for i, chosen := range releases {
		s.Logger.Debug("starting a provider", "provider", chosen.provider, "executable", chosen.executable)
		s.journal.provider(chosen.provider, chosen.version, chosen.locked)
		starting.Go(func() (err error) {
			started[i], err = provider.StartProxy(s.proxyConfig(chosen, strconv.Itoa(i)))
			return err
		})
	}
	err = starting.Wait()
	s.proxies = map[address.Provider]*provider.Proxy{}
	for i, running := range started {
		if running != nil {
			s.proxies[releases[i].provider] = running
			attached[string(releases[i].provider)], _ = json.Marshal(running.Reattach())
		}
	}
	encoded, _ := json.Marshal(attached)
	s.reattach = string(encoded)
	return err
}

func (s *session) proxyConfig(chosen release, name string) provider.ProxyConfig {
	settings := provider.ProxyConfig{
		Executable: chosen.executable, Dir: s.dir.Dir, Env: s.dir.Env,
		AdaptEnv:  func(core []string) []string { return providerEnv(core, s.dir.Env, s.callerLog != nil) },
		SocketDir: s.scratch, Name: name, Log: providerLog{s.journal, s.policy},
		Observe: func(exchange provider.Exchange) provider.Message {
			return s.calls.observe(chosen.provider, exchange)
		},
	}
	if s.callerLog != nil {
		settings.UnfilteredLog = s.callerLog.providers
	}
	if s.Answers != nil {
		settings.Relocator = s.Relocator
		settings.Read = func(call provider.Call, ask provider.Ask) (provider.Message, error) {
			mayReplay := call.RPC != provider.ReadData || s.ReplayData
			return s.Answers.answer(questionOf(chosen, call), mayReplay, ask)
		}
	}
	return settings
}

// chooseReleases checks every package before any runs. It takes the swapped providers out of attached.
func (s *session) chooseReleases(attached map[string]json.RawMessage) ([]release, error) {
	var releases []release
	for _, swap := range s.Swaps {
		releases = append(releases,
			release{provider: swap.Provider, version: swap.Version, executable: swap.Executable})
		maps.DeleteFunc(attached, func(name string, _ json.RawMessage) bool { return swap.Provider.Named(name) })
	}
	required := config.Requirements(s.dir.Dir, s.dir.DataDir, s.dir.OpenTofu())
	settings := s.dir.CLIConfig()
	for _, provider := range slices.Sorted(maps.Keys(s.dir.Locks)) {
		locked := s.dir.Locks[provider].Version
		switch {
		case slices.ContainsFunc(s.Swaps, func(swap Swap) bool { return swap.Provider == provider }):
		case settings.Overrides(provider):
			s.skipProvider(provider, "dev_overrides replaces it")
		case slices.ContainsFunc(slices.Collect(maps.Keys(attached)), provider.Named):
			s.skipProvider(provider, reattachVariable+" replaces it")
		case !required.Allow(provider, locked):
			// Terraform checks this only for a provider that it starts itself, and has the last word.
			s.skipProvider(provider, "its locked version is outside required_providers")
		default:
			executable, err := s.dir.Executable(provider)
			if errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("%w: %s %s is locked but not installed; run `%s init`",
					ErrUninitialised, provider, locked, s.dir.Command())
			} else if err != nil {
				return nil, err
			}
			releases = append(releases, release{provider, locked, locked, executable})
		}
	}
	return releases, nil
}

func (s *session) skipProvider(provider address.Provider, reason string) {
	s.journal.provider(provider, "", s.dir.Locks[provider].Version)
	s.journal.notice(fmt.Sprintf("The calls to %s were not recorded, because %s; its values come from the plan alone.",
		provider.Short(), reason))
}

// stopProxies ends every provider. Core never sees a proxied provider's panic, so it is recorded here.
func (s *session) stopProxies() {
	for _, provider := range slices.Sorted(maps.Keys(s.proxies)) {
		if s.proxies[provider].EnvUnknown() && s.dir.IsWrapper() {
			s.journal.notice(fmt.Sprintf("The environment of `%s` could not be read, "+
				"so the providers got that of tftrace. If a wrapper sets variables for them, "+
				"run tftrace inside that wrapper.", s.dir.Command()))
		}
		if crashes := s.proxies[provider].Close(); len(crashes) > 0 {
			s.journal.failure(s.policy.Error(fmt.Sprintf("The provider %s crashed: %s", provider.Short(), crashes[0])))
		}
	}
}
