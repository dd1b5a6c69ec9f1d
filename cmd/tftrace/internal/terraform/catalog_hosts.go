package terraform

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"time"

	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/disco"

	"github.com/tftrace/tftrace/internal/address"
)

const (
	providerService = "providers.v1"
	listTimeout     = 30 * time.Second
	maxListSize     = 16 << 20
)

var errNotFound = errors.New("not found")

// hosts asks registries and network mirrors, with the user's credentials.
type hosts struct{ *disco.Disco }

func newHosts(settings CLIConfig) hosts {
	// Discovery narrates its steps to the standard logger, which would put them on the user's screen.
	log.SetOutput(io.Discard)
	discovery := disco.NewWithCredentialsSource(settings.credentials())
	for host, services := range settings.services {
		discovery.ForceHostServices(host, services)
	}
	return hosts{discovery}
}

func (h hosts) inNetworkMirror(ctx context.Context, mirror string, provider address.Provider) ([]string, error) {
	base, err := url.Parse(mirror)
	if err != nil || base.Scheme != "https" {
		return nil, errors.New("a network_mirror needs an https URL")
	}
	host, err := svchost.ForComparison(base.Host)
	if err != nil {
		return nil, err
	}
	index, err := get[mirrorIndex](ctx, h, host, base.JoinPath(string(provider), "index.json"))
	return slices.Collect(maps.Keys(index.Versions)), err
}

type mirrorIndex struct{ Versions map[string]struct{} }

type registryIndex struct {
	Versions []struct {
		Version   string
		Platforms []platform
	}
}

type platform struct{ OS, Arch string }

func (h hosts) inRegistry(ctx context.Context, provider address.Provider) ([]string, error) {
	hostName, namespaceAndType, _ := strings.Cut(string(provider), "/")
	host, err := svchost.ForComparison(hostName)
	if err != nil {
		return nil, err
	}
	base, err := h.DiscoverServiceURL(host, providerService)
	if err != nil {
		return nil, err
	}
	index, err := get[registryIndex](ctx, h, host, base.JoinPath(namespaceAndType, "versions"))
	var found []string
	for _, release := range index.Versions {
		if len(release.Platforms) == 0 || slices.Contains(release.Platforms, platform{runtime.GOOS, runtime.GOARCH}) {
			found = append(found, release.Version)
		}
	}
	return found, err
}

// get fetches a JSON document with the credentials of host, which need not be the one that serves it.
func get[Document any](ctx context.Context, h hosts, host svchost.Hostname, location *url.URL) (Document, error) {
	var document Document
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return document, err
	}
	login, err := h.CredentialsForHost(host)
	if err != nil {
		return document, err
	}
	if login != nil {
		login.PrepareRequest(request)
	}
	response, err := (&http.Client{Transport: h.Transport}).Do(request)
	if err != nil {
		return document, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		err = json.NewDecoder(io.LimitReader(response.Body, maxListSize)).Decode(&document)
	case http.StatusNotFound:
		err = errNotFound
	default:
		err = errors.New(response.Status)
	}
	if err != nil {
		return document, fmt.Errorf("%s: %w", location.Redacted(), err)
	}
	return document, nil
}
