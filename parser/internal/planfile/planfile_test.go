package planfile

import (
	"archive/zip"
	"bytes"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
)

// A fixed seed makes every run test the same inputs. -rapid.seed draws others.
func init() { _ = flag.Set("rapid.seed", "1") }

// entries holds the files of a saved plan, by name.
type entries map[string][]byte

func recorded(t testing.TB) entries {
	content, err := os.ReadFile(filepath.Join(fixtures.Unpack(t, "directory"), "tfplan"))
	if err != nil {
		t.Fatal(err)
	}
	archive, err := open(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	files := entries{}
	for _, file := range archive.File {
		if files[file.Name], err = fs.ReadFile(archive, file.Name); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// with returns a zip in which one entry has other content, or is gone if that is nil.
func (e entries) with(name string, content []byte) *bytes.Buffer {
	files := maps.Clone(e)
	if files[name] = content; content == nil {
		delete(files, name)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range files {
		// Writing to a buffer cannot fail.
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		_, _ = entry.Write(content)
	}
	_ = archive.Close()
	return &packed
}

func TestWhatIsNoPlanOfAKnownFormatIsRefused(t *testing.T) {
	files := recorded(t)
	plan := files["tfplan"]
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "tfplan", UncompressedSize64: MaxSize + 1}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	for cause, file := range map[string]*bytes.Buffer{
		"of format 4":             files.with("tfplan", append(slices.Clone(plan), planFormat<<3, 4)),
		"cut off or damaged":      files.with("tfplan", plan[:len(plan)/2]),
		"but no saved plan":       files.with("tfplan", nil),
		"the state within it":     files.with("tfstate", []byte("{")),
		"starts as a saved plan":  bytes.NewBuffer(files.with("", nil).Bytes()[:500]),
		"more than the limit of ": &huge,
	} {
		if _, err := Read(file); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestARefreshOnlyPlanListsItsObjects(t *testing.T) {
	files := recorded(t)
	mode := protowire.AppendTag(slices.Clone(files["tfplan"]), planMode, protowire.VarintType)
	saved, err := Read(files.with("tfplan", append(mode, modeRefreshOnly)))
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(saved.Objects, func(r *evidence.Resource) bool { return r.Address == "quirk_thing.drifts" })
	if at < 0 {
		t.Fatal("the object that drifted is not listed")
	}
	states := saved.Objects[at].Detail
	if was, now := states.Upgraded.Field("size").Text, states.Prior.Field("size").Text; was != "900" || now != "5" {
		t.Errorf("size went from %s to %s", was, now)
	}
}

func TestVariablesAreSecretsWhereTheConfigurationCannotBeRead(t *testing.T) {
	saved, err := Read(recorded(t).with("tfconfig/m-/main.tf", []byte("{")))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(saved.Secrets, "CANARY-the-new-phrase") || saved.Graph().References != nil {
		t.Error("a variable is taken for harmless, or a broken configuration for the whole graph")
	}
}

// readOrRefuse fails by panicking, when an error quotes the file, or when a change has no values.
func readOrRefuse(t interface{ Fatalf(string, ...any) }, file *bytes.Buffer) {
	saved, err := Read(file)
	if err != nil {
		if strings.Contains(err.Error(), "CANARY") {
			t.Fatalf("the error quotes the file: %v", err)
		}
		return
	}
	for _, resource := range saved.Resources {
		if !resource.Detail.Prior.Present() || !resource.Detail.Planned.Present() {
			t.Fatalf("%s has no values", resource.Address)
		}
	}
}

func TestADamagedPlanIsReadOrRefused(t *testing.T) {
	files := recorded(t)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"tfplan", "tfplan", "tfconfig/modules.json"}).Draw(t, "entry")
		damaged := slices.Clone(files[name])
		for range rapid.IntRange(1, 3).Draw(t, "bytes") {
			damaged[rapid.IntRange(0, len(damaged)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		}
		readOrRefuse(t, files.with(name, damaged))
	})
}

func FuzzRead(f *testing.F) {
	files := recorded(f)
	f.Add(files["tfplan"])
	f.Fuzz(func(t *testing.T, plan []byte) { readOrRefuse(t, files.with("tfplan", plan)) })
}
