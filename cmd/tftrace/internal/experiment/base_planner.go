package experiment

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
)

// basePlanner makes the plans that the reported one is compared with, in a mirror.
type basePlanner struct {
	BaseOptions
	folder  *terraform.WorkingDir
	repo    repository
	commit  string
	answers *recorder.Answers

	mirror *Mirror
	// scratch holds the base's own providers.
	scratch string
	// secrets are the values of the base's sensitive variables.
	secrets  []string
	warnings []string
}

// baseRecordings are nil for a plan that was not needed. They hold secrets, so they stay off the disk.
type baseRecordings struct {
	own, upgraded []byte
	// control is the work tree itself, planned where the base is.
	control []byte
}

var (
	usesLocation   = regexp.MustCompile(`\babspath\s*\(|\bpath\.cwd\b`)
	usesModulePath = regexp.MustCompile(`\bpath\.module\b`)
	readsFiles     = regexp.MustCompile(`\b(template)?file[a-z0-9]*\s*\(|\bpath\.(module|root|cwd)\b|\bsource_dir\b`)
)

func (b *basePlanner) warn(format string, args ...any) {
	b.warnings = append(b.warnings, fmt.Sprintf(format, args...))
}

// record returns an error if the base cannot be planned at all.
func (b *basePlanner) record(ctx context.Context) (baseRecordings, error) {
	var err error
	if b.mirror, err = NewMirror(b.folder); err != nil {
		return baseRecordings{}, err
	}
	if b.scratch, err = os.MkdirTemp("", "tftrace-base"); err != nil {
		return baseRecordings{}, err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	return b.recordInMirror(ctx)
}

// removeMirror comes last, since the base's files are compared with the work tree's once both are planned.
func (b *basePlanner) removeMirror() {
	if b.mirror != nil {
		b.mirror.Remove()
	}
}

func (b *basePlanner) recordInMirror(ctx context.Context) (made baseRecordings, err error) {
	modulesMove := slices.ContainsFunc(installedModules(b.folder.DataDir), filepath.IsAbs)
	if b.mentions(usesLocation) || (modulesMove && b.mentions(usesModulePath)) {
		if made.control, err = b.plan(ctx, "Planning the work tree in a copy", b.mirror.Invocation(), nil); err != nil {
			return made, err
		}
	}
	providers, err := b.prepare(ctx)
	if err != nil {
		return made, err
	}
	args := b.baseArguments()
	if made.own, err = b.plan(ctx, "Planning "+b.Ref, args, providers.own); err != nil || providers.upgraded == nil {
		return made, err
	}
	made.upgraded, err = b.plan(ctx, "Planning "+b.Ref+" with the new providers", args, providers.upgraded)
	return made, err
}

// mentions searches the work tree's modules.
func (b *basePlanner) mentions(pattern *regexp.Regexp) bool {
	dirs := []string{b.folder.Dir}
	for _, dir := range installedModules(b.folder.DataDir) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(b.mirror.original, dir)
		}
		dirs = append(dirs, dir)
	}
	slices.Sort(dirs)
	return config.Mentions(pattern, slices.Compact(dirs), b.folder.OpenTofu())
}

// prepare turns the mirror into the base revision, with its modules and providers.
func (b *basePlanner) prepare(ctx context.Context) (baseProviders, error) {
	b.Progress("Preparing " + b.Ref)
	undecided, err := b.mirror.checkOut(ctx, b.repo, b.commit)
	if err != nil {
		return baseProviders{}, err
	}
	if len(undecided) > 0 && b.mentions(readsFiles) {
		b.warn("Git neither tracks nor ignores %s, such as %s, so %s was planned with the same. "+
			"`git add` any that is part of your change.", text.Count(len(undecided), "file"), undecided[0], b.Ref)
	}
	b.secrets = b.mirror.Invocation().Secrets()
	locks, err := b.takeBaseLock(ctx)
	if err != nil {
		return baseProviders{}, err
	}
	if err := b.keepBackend(); err != nil {
		return baseProviders{}, err
	}
	mirrored, err := b.baseArguments().Open()
	if err != nil {
		return baseProviders{}, err
	}
	if err := mirrored.InstallModules(ctx); err != nil {
		return baseProviders{}, err
	}
	return b.installProviders(ctx, locks)
}

// keepBackend gives the base the work tree's backend, so that both read one state.
// The file that it adds also lets a root module be planned that the base does not have yet.
func (b *basePlanner) keepBackend() error {
	for _, backend := range config.Backends(b.mirror.Dir, b.folder.OpenTofu()) {
		if err := b.mirror.put(b.mirror.withoutRoot(backend.Path), backend.Rest); err != nil {
			return err
		}
	}
	var block []byte
	if current := config.Backends(b.folder.Dir, b.folder.OpenTofu()); len(current) > 0 {
		block = current[len(current)-1].Text
	}
	return b.mirror.Write("tftrace_backend.tf", fmt.Appendf(nil, "terraform {\n%s\n}\n", block))
}

// baseArguments leaves out each -var that the base does not declare, which would be an error.
func (b *basePlanner) baseArguments() terraform.Invocation {
	declared := config.VariableNames(b.mirror.Dir)
	plan := b.mirror.Invocation()
	plan.Args.Vars = slices.DeleteFunc(plan.Args.Vars, func(variable terraform.VarOption) bool {
		return variable.File == "" && !slices.Contains(declared, variable.Name())
	})
	return plan
}

// plan drops Terraform's warnings, which the reported plan has given already or which are not about the work tree.
func (b *basePlanner) plan(ctx context.Context, step string, plan terraform.Invocation, swaps []recorder.Swap) ([]byte, error) {
	b.Progress(step)
	var recording bytes.Buffer
	err := recorder.Record(ctx, recorder.Options{
		Invocation: plan,
		Swaps:      swaps, Answers: b.answers, Logger: b.Evidence.Logger,
	}, &recording)
	return recording.Bytes(), err
}

// explain words a failure for the report, on one line.
func (b *basePlanner) explain(failure error) string {
	said := failure.Error()
	if b.mirror != nil {
		said = b.mirror.withoutRoot(said)
	}
	return strings.Join(strings.Fields(redact.Knowing(b.secrets).Known(said)), " ")
}
