package report

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file says where in the configuration each causing attribute is written.

// sources gives the run's configuration, or nil where it is not available. It reads no file until it is called.
type sources func() *config.Tree

func sourcesOf(run *evidence.Run) sources {
	return sync.OnceValue(func() *config.Tree {
		dir, err := filepath.Abs(run.Dir)
		if run.Dir == "" || err != nil {
			return nil
		}
		if tree := config.Open(dir, run, os.Environ()); tree.Describes(run) {
			return tree
		}
		return nil
	})
}

// editable reports whether a resource's block is available, and in no module that `init` fetches.
func (s sources) editable(resource address.Config) bool {
	return s() != nil && s().Resource(address.Instance(resource)).Editable()
}

// locate gives each causing attribute among a finding's attributes its source.
func (s sources) locate(attributes []document.Attribute, f diagnose.Finding, scope redact.Scope) {
	if len(attributes) == 0 || !attributes[0].Causing || s() == nil {
		return
	}
	resource := s().Resource(f.Address)
	found := map[string]*config.Source{}
	for _, d := range f.Differences {
		if !d.Causing {
			continue
		}
		// A path that leads into a secret is shown, and located, only as far as the secret.
		shown := scope.Path(d.Path)
		if source := resource.Source(f.Resource, d.Path[:len(shown)]); source.File != "" {
			found[shown.String()] = &config.Source{File: scope.Name(source.File), Line: source.Line}
		}
	}
	for i := range attributes {
		if attributes[i].Causing {
			attributes[i].Source = found[attributes[i].Path.String()]
		}
	}
}
