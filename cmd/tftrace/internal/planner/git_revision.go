package planner

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// This file finds a revision, or the command that brings it.

// CheckRevision returns an error that says how to get a revision which the clone that holds dir lacks.
func CheckRevision(ctx context.Context, dir, revision string) error {
	repo, err := findRepository(ctx, dir)
	if err == nil {
		_, err = repo.commit(ctx, revision)
	}
	return err
}

// commit returns the commit that a revision names, or how to get it.
func (r repository) commit(ctx context.Context, ref string) (string, error) {
	if id := r.lookUp(ctx, ref); id != "" {
		return id, nil
	}
	if r.lookUp(ctx, "origin/"+ref) != "" {
		return "", fmt.Errorf("this clone has no revision %s; use --base origin/%[1]s", ref)
	}
	if shallow, _ := r.git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this shallow clone has no revision %s; get it with `%s`", ref, fetchFor(ref, true))
	}
	return "", fmt.Errorf("this clone has no revision %s; check the name, or get it with `%s`",
		ref, fetchFor(ref, false))
}

func (r repository) lookUp(ctx context.Context, ref string) string {
	if strings.HasPrefix(ref, "-") {
		return ""
	}
	id, _ := r.git(ctx, "rev-parse", "--verify", "--quiet", ref+"^{commit}")
	return id
}

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// needsHistory matches an ancestor, and a shortened id, which cannot be fetched by its name.
var needsHistory = regexp.MustCompile(`[~^]|^[0-9a-f]{7,39}$`)

// fetchFor says where a name goes, since a clone of one branch would leave it in FETCH_HEAD alone.
func fetchFor(ref string, shallow bool) string {
	fetch := "git fetch origin"
	switch {
	case needsHistory.MatchString(ref) && shallow:
		return "git fetch --unshallow"
	case needsHistory.MatchString(ref):
		return fetch
	case shallow:
		fetch = "git fetch --depth=1 origin"
	}
	if commitID.MatchString(ref) {
		return fetch + " " + ref
	}
	if branch, isRemote := strings.CutPrefix(ref, "origin/"); isRemote {
		return fmt.Sprintf("%s %s:refs/remotes/%s", fetch, branch, ref)
	}
	return fmt.Sprintf("%s %s:%[2]s", fetch, ref)
}
