package terraform

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/internal/config"
)

// This file turns a saved plan into its JSON. The plan's own format is private to each version of the CLI,
// and its values cannot be decoded without the providers' schemas.

// SavedPlanMagic is how a saved plan starts, being a zip file.
const SavedPlanMagic = "PK\x03\x04"

// maxSavedPlan bounds a saved plan, and its JSON.
const maxSavedPlan = 128 << 20

// SavedPlan is the file that `plan -out` writes.
type SavedPlan struct {
	content []byte
	// openTofu is set when its lock file is OpenTofu's.
	openTofu bool
}

// ReadSavedPlan refuses any other zip file.
func ReadSavedPlan(file io.Reader) (*SavedPlan, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxSavedPlan+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxSavedPlan {
		return nil, fmt.Errorf("it is a zip file larger than the limit of %d MiB", maxSavedPlan>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, errors.New("it starts as a saved plan does, but is cut off or damaged")
	}
	if !slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Name == "tfplan" }) {
		return nil, errors.New("it is a zip file, but no saved plan: unpack it, and name the log or the plan within")
	}
	plan := &SavedPlan{content: content}
	// Before 1.0 a plan has no lock file.
	if lock, err := archive.Open(config.LockFileName); err == nil {
		defer lock.Close()
		text, _ := io.ReadAll(io.LimitReader(lock, maxLockFile))
		plan.openTofu = isOpenTofuLock(text)
	}
	return plan, nil
}

// JSON runs `show -json` in the first of the directories in which that works: one that is initialised for the plan.
// An empty Binary means terraform and tofu in turn, the likelier first.
func (p *SavedPlan) JSON(ctx context.Context, where Invocation, dirs ...string) (text []byte, dir string, err error) {
	binary := where.Binary
	binaries := slices.Clone(programNames)
	if p.openTofu {
		slices.Reverse(binaries)
	}
	advice := fmt.Sprintf("it is a saved plan, which only %[1]s can decode. In the directory that it was made in, run "+
		"`%[1]s init` if need be, then `%[1]s show -json PLANFILE > plan.json`, and give tftrace that file",
		binaries[0])
	binaries = slices.DeleteFunc(binaries, func(name string) bool {
		_, err := where.lookPath(name)
		return err != nil
	})
	// With none installed, the attempt fails and says so.
	if binary != "" || len(binaries) == 0 {
		binaries = []string{binary}
	}
	// The CLI reads the plan from a file, and the plan may have come through a pipe.
	private, err := MakeTempDir()
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = os.RemoveAll(private) }()
	path := filepath.Join(private, "tfplan")
	if err := os.WriteFile(path, p.content, 0o600); err != nil {
		return nil, "", err
	}
	var failure error
	for _, dir := range slices.Compact(slices.Clone(dirs)) {
		for _, binary := range binaries {
			text, err := showJSON(ctx, Invocation{Binary: binary, Cwd: absolute(where.Cwd, dir), Env: where.Env}, path)
			if err == nil {
				return text, dir, nil
			}
			if ctx.Err() != nil {
				return nil, "", ctx.Err()
			}
			failure = cmp.Or(failure, err)
		}
	}
	return nil, "", fmt.Errorf("%s (%w)", advice, failure)
}

// showJSON uses no -chdir, which versions before 0.14 lack.
func showJSON(ctx context.Context, show Invocation, path string) ([]byte, error) {
	dir, err := show.Open()
	if err != nil {
		return nil, err
	}
	text, err := dir.ShowPlan(ctx, path)
	if failure, ok := errors.AsType[*RunError](err); ok {
		return nil, fmt.Errorf("%s said: %s", dir.Command(), failure.Summary())
	}
	return text, err
}
