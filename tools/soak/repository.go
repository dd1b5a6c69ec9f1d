package main

import (
	"errors"
	"os"
	"path/filepath"
)

// A repository is a round's git repository. The mock API lies outside it, with a directory for each workspace.
type repository struct {
	workdir
	api string
}

func newRepository(r *trialRound) (repository, error) {
	repo := repository{
		workdir: workdir{options: r.options, dir: filepath.Join(r.dir(), "repo"), core: r.core()},
		api:     filepath.Join(r.dir(), "api"),
	}
	repo.tempDir = filepath.Join(r.dir(), "tmp")
	if err := errors.Join(os.MkdirAll(repo.dir, 0o700), os.MkdirAll(repo.tempDir, 0o700)); err != nil {
		return repo, err
	}
	return repo, repo.git("init", "--quiet", "--initial-branch=main")
}

// rootModule returns a new configuration that has only its providers.
func (repo repository) rootModule() module {
	root := module{files: files{}}
	root.add(".gitignore", ".terraform\n*.tfstate*\n%s\nignored*", savedPlan)
	root.add("versions.tf", requiredProviders)
	for _, provider := range []string{"quirk", "quirk6"} {
		root.add("versions.tf", `provider %q { folder = "%s/${terraform.workspace}" }`, provider, repo.api)
	}
	return root
}

func (repo repository) save(generated files) error {
	for path, content := range generated {
		path = filepath.Join(repo.dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// deploy saves a configuration, and applies it.
func (repo repository) deploy(generated files, applyArgs ...string) error {
	if err := repo.save(generated); err != nil {
		return err
	}
	if err := repo.initialise(); err != nil {
		return err
	}
	return repo.apply(applyArgs...)
}

// commit takes all files but those named generated*, which stay untracked, as a pipeline's own files often do.
func (repo repository) commit() error {
	if err := repo.git("add", "--all", "--", ".", ":!generated*"); err != nil {
		return err
	}
	return repo.git("commit", "--quiet", "--allow-empty", "--message=Change")
}

// startBranch commits to main, and leaves it.
func (repo repository) startBranch() error {
	if err := repo.commit(); err != nil {
		return err
	}
	return repo.git("switch", "--quiet", "--create", "request")
}

func (repo repository) git(args ...string) error {
	settings := []string{"-c", "user.name=soak", "-c", "user.email=soak@example.com", "-c", "maintenance.auto=false"}
	_, err := repo.run(repo.command("git", append(settings, args...)...))
	return err
}
