package recorder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/terraform"
)

const reattachVariable = "TF_REATTACH_PROVIDERS"

// release is a provider that is to run behind a proxy.
type release struct {
	provider address.Provider
	// locked is empty for a version that stands in for the locked one.
	version, locked, executable string
}

// startProxies starts a proxy for each provider that the user has not replaced with their own.
func (s *session) startProxies() error {
	attached := map[string]json.RawMessage{}
	if own := os.Getenv(reattachVariable); own != "" {
		if err := json.Unmarshal([]byte(own), &attached); err != nil || attached == nil {
			return fmt.Errorf("%s is no JSON object; mend or unset it", reattachVariable)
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
			started[i], err = provider.StartProxy(provider.ProxyConfig{
				Executable: chosen.executable, Dir: s.folder.Dir, Env: providerEnv(),
				SocketDir: s.scratch, Name: strconv.Itoa(i), Log: providerLog{s.journal, s.policy},
				Observe: func(exchange provider.Exchange) provider.Message { return s.calls.observe(chosen.provider, exchange) },
			})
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

// chooseReleases checks every package before any runs. It takes a swapped provider out of attached.
func (s *session) chooseReleases(attached map[string]json.RawMessage) ([]release, error) {
	var releases []release
	if s.Swap != nil {
		releases = append(releases, release{provider: s.Swap.Provider, version: s.Swap.Version, executable: s.Swap.Executable})
		maps.DeleteFunc(attached, func(name string, _ json.RawMessage) bool { return s.Swap.Provider.Named(name) })
	}
	settings := terraform.LoadCLIConfig(s.folder.OpenTofu())
	for _, provider := range slices.Sorted(maps.Keys(s.folder.Locks)) {
		locked := s.folder.Locks[provider].Version
		switch {
		case s.Swap != nil && s.Swap.Provider == provider:
		case settings.Overrides(provider):
			s.leaveAlone(provider, "dev_overrides")
		case slices.ContainsFunc(slices.Collect(maps.Keys(attached)), provider.Named):
			s.leaveAlone(provider, reattachVariable)
		default:
			executable, err := s.folder.Executable(provider)
			if errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("%w: %s %s is locked but not installed; run `%s init`",
					ErrUninitialised, provider, locked, s.folder.Command())
			} else if err != nil {
				return nil, err
			}
			releases = append(releases, release{provider, locked, locked, executable})
		}
	}
	return releases, nil
}

func (s *session) leaveAlone(provider address.Provider, setting string) {
	s.journal.provider(provider, "", s.folder.Locks[provider].Version)
	s.journal.notice(fmt.Sprintf("The calls to %s were not recorded, because %s replaces it; its values come from the plan alone.",
		provider.Short(), setting))
}

var sdkLogLevels = []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA", "TF_LOG_SDK_MUX"}

// providerEnv is the user's environment, less the dump files, which would put the provider block on disk.
// Unless the user asks for it, the SDK's own trace is off: it only narrates the calls that are recorded whole,
// and writing it takes a provider longer than answering them.
func providerEnv() []string {
	env := terraform.EnvWithout("TF_LOG_SDK_PROTO_DATA_DIR", "TF_LOG_PATH")
	for _, name := range sdkLogLevels {
		if os.Getenv(name) == "" && os.Getenv("TF_LOG_SDK") == "" {
			env = append(env, name+"=warn")
		}
	}
	return env
}

// stopProxies ends every provider. Core never sees a proxied provider's panic, so it is recorded here.
func (s *session) stopProxies() {
	for _, provider := range slices.Sorted(maps.Keys(s.proxies)) {
		if crashes := s.proxies[provider].Close(); len(crashes) > 0 {
			s.journal.failure(s.policy.Error(fmt.Sprintf("The provider %s crashed: %s", provider.Short(), crashes[0])))
		}
	}
}
