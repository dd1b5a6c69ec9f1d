package config

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/text"
)

// This file reads .terraform.lock.hcl.

// LockFileName is the file's name in a working directory.
const LockFileName = ".terraform.lock.hcl"

const maxLockFileBytes = 1 << 20

// Lock is one provider's lock.
type Lock struct {
	Version string
	Hashes  []string
}

// LockFile is a lock file's entries.
type LockFile map[address.Provider]Lock

type lockFileBody struct {
	Providers []struct {
		Source  string   `hcl:"source,label"`
		Version string   `hcl:"version"`
		Hashes  []string `hcl:"hashes,optional"`
		Other   hcl.Body `hcl:",remain"`
	} `hcl:"provider,block"`
	Modules []struct {
		Name  string   `hcl:"name,label"`
		Other hcl.Body `hcl:",remain"`
	} `hcl:"module,block"`
}

// ReadLockFile parses the lock file at path.
func ReadLockFile(path string) (LockFile, error) {
	content, err := text.ReadFile(path, maxLockFileBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the lock file: %w", err)
	}
	file, err := ParseLockFile(content)
	if err != nil {
		return nil, fmt.Errorf("%s is no valid lock file: %w; "+
			"restore it from version control, or write it again with `terraform init`", path, err)
	}
	return file, nil
}

// ParseLockFile parses the text of a lock file.
func ParseLockFile(text []byte) (LockFile, error) {
	if bytes.HasPrefix(text, []byte("<<<<<<<")) || bytes.Contains(text, []byte("\n<<<<<<<")) {
		return nil, fmt.Errorf("it holds a merge conflict")
	}
	body, err := parse(LockFileName, text)
	if err != nil {
		return nil, err
	}
	var decoded lockFileBody
	if err := firstProblem(gohcl.DecodeBody(body, nil, &decoded)); err != nil {
		return nil, err
	}
	file := LockFile{}
	for _, block := range decoded.Providers {
		provider, err := address.ParseProvider(block.Source)
		if err != nil {
			return nil, fmt.Errorf("%q is no provider address", block.Source)
		}
		if _, twice := file[provider]; twice {
			return nil, fmt.Errorf("%s is locked twice", provider)
		}
		if _, err := version.NewVersion(block.Version); err != nil {
			return nil, fmt.Errorf("%s has no valid version", provider)
		}
		file[provider] = Lock{block.Version, block.Hashes}
	}
	return file, nil
}
