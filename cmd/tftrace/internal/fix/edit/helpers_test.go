package edit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/value"
)

// files maps paths, which start at the root module, to their contents.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "root")
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// marked returns the line that holds the word HERE.
func (f files) marked() config.Source {
	for name, content := range f {
		if before, _, found := strings.Cut(content, "HERE"); found {
			return config.Source{File: name, Line: strings.Count(before, "\n") + 1}
		}
	}
	return config.Source{}
}

func pathOf(t *testing.T, text string) value.Path {
	t.Helper()
	traversal, problems := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	path := value.Attr(traversal.RootName())
	for _, step := range traversal[1:] {
		index, isIndex := step.(hcl.TraverseIndex)
		switch {
		case !isIndex:
			path = path.Child(value.Step{Name: step.(hcl.TraverseAttr).Name})
		case index.Key.Type() == cty.Number:
			number, _ := index.Key.AsBigFloat().Int64()
			path = path.Child(value.Step{Kind: value.Index, Index: int(number)})
		default:
			path = path.Child(value.Step{Kind: value.Key, Name: index.Key.AsString()})
		}
	}
	return path
}

func stateOf(t *testing.T, text string) value.Value {
	t.Helper()
	state, isJSON := value.FromJSON([]byte(text))
	if !isJSON && text != "" {
		t.Fatalf("no JSON: %s", text)
	}
	return state
}

const (
	usesVariable = "resource \"t\" \"r\" {\n  ttl = var.ttl\n}\n"
	withDefault  = "variable \"ttl\" {\n  default = \"1h\"\n}\n"
	installed    = `{"Modules": [{"Key": "m", "Source": "example.com/acme/m/t", "Dir": ".terraform/modules/m"}]}`
)

func downloaded(call, module string) files {
	return files{"main.tf": call, ".terraform/modules/modules.json": installed, ".terraform/modules/m/main.tf": module}
}
