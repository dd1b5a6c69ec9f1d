package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A region is where a quirk provider works, and outside north, what it plans for a quirk_endpoint.
type region string

const (
	north region = "north"
	south region = "south"
)

// releases are the versions of the providers.
type releases struct{ quirk, random string }

var (
	oldReleases = releases{quirk: "1.0.0", random: "3.1.0"}
	newReleases = releases{quirk: "1.1.0", random: "3.4.2"}
)

// The source of random is written in full, so that OpenTofu takes the same provider.
const settings = `terraform {
  %[1]s
  required_providers {
    quirk  = { source = "example.com/tftrace/quirk", version = %[2]q }
    quirk6 = { source = "example.com/tftrace/quirk6", version = %[2]q }
    random = { source = "registry.terraform.io/hashicorp/random", version = %[3]q }
  }
}

provider "quirk6" { folder = "remote" }

provider "quirk" { folder = "remote" }

provider "quirk" {
  alias  = "pinned"
  folder = "remote"
  region = %[4]q
}
`

// fixedResources are never edited. The random ones have the known noise of 3.1.0 to 3.4.2.
const fixedResources = `
resource "quirk_endpoint" "by_environment" { name = "by_environment" }

resource "quirk_endpoint" "by_block" {
  provider = quirk.pinned
  name     = "by_block"
}

resource "random_password" "noise" { length = 20 }

resource "random_string" "noise" { length = 8 }

resource "random_pet" "noise" { keepers = {} }

resource "random_id" "noise" {
  byte_length = 4
  keepers     = { image = null }
}
`

const (
	endpointType          = "quirk_endpoint"
	endpointByEnvironment = "by_environment"
	endpointByBlock       = "by_block"
)

var knownNoise = []string{"random_password.noise", "random_string.noise", "random_pet.noise", "random_id.noise"}

// values holds a value for each testResource's address.
type values map[string]literal

type configuration struct {
	releases     releases
	pinnedRegion region
	values       values
}

func (c configuration) render(backendBlock string, testResources []testResource) (string, error) {
	var hcl strings.Builder
	fmt.Fprintf(&hcl, settings, backendBlock, c.releases.quirk, c.releases.random, c.pinnedRegion)
	hcl.WriteString(fixedResources + plantedResources)
	for _, s := range testResources {
		lines, err := s.arguments(c.values[s.address()])
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&hcl, "\nresource %q %q {\n  %s\n}\n", s.resourceType, s.name, strings.Join(lines, "\n  "))
	}
	return hcl.String(), nil
}

func (s testResource) arguments(value literal) ([]string, error) {
	var lines []string
	if s.remoteKind() != "" {
		lines = append(lines, fmt.Sprintf("name = %q", s.name))
	}
	if s.required != "" {
		lines = append(lines, s.required)
	}
	if !s.isBlock {
		return append(lines, fmt.Sprintf("%s = %s", s.attribute, value)), nil
	}
	var blocks []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(value), &blocks); err != nil {
		return nil, err
	}
	for _, block := range blocks {
		lines = append(lines, s.attribute+" {")
		for _, name := range slices.Sorted(maps.Keys(block)) {
			lines = append(lines, fmt.Sprintf("  %s = %s", name, block[name]))
		}
		lines = append(lines, "}")
	}
	return lines, nil
}
