package terraform

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
)

// This file tells whether two plans of one directory are of one state, and whether they ask the same question.

// stateSettings are those by which the backends say where a state is. Their other settings include credentials,
// which may change between two plans of one state.
var stateSettings = []string{
	"path", "workspace_dir", "bucket", "key", "prefix", "workspace_key_prefix", "endpoint", "endpoints", "address",
	"storage_account_name", "container_name", "host", "config_context", "namespace", "secret_suffix",
	"conn_str", "schema_name", "hostname", "organization", "workspaces",
}

// stateVariables are those from which backends take such settings.
var stateVariables = []string{
	"TF_HTTP_ADDRESS", "CONSUL_HTTP_ADDR", "PG_CONN_STR", "PG_SCHEMA_NAME", "PGHOST", "PGPORT", "PGDATABASE",
	"KUBE_HOST", "KUBE_CTX", "KUBE_NAMESPACE", "KUBE_CONFIG_PATH", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3",
	"AWS_S3_ENDPOINT", "TF_CLOUD_HOSTNAME", "TF_CLOUD_ORGANIZATION",
}

// StateDigest differs between two plans of one directory and workspace when they are sent to different states.
func (w *WorkingDir) StateDigest() string {
	backend := w.backend()
	key := []string{backend.Get("type").String(), w.Args.State}
	for _, setting := range stateSettings {
		key = append(key, backend.Get("config."+setting).Raw)
	}
	for _, variable := range stateVariables {
		key = append(key, w.Env.Get(variable))
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", key)))
}

var (
	// presentationOptions say how a plan runs and prints, and not what it holds.
	presentationOptions = []string{
		"compact-warnings", "concise", "detailed-exitcode", "input", "json", "lock", "lock-timeout", "no-color",
		"parallelism",
	}
	// incidentalVariables are set by shells, make and tracing, or are read into Args.
	incidentalVariables = []string{
		"_", "PWD", "OLDPWD", "SHLVL", "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "TRACEPARENT", "TF_IN_AUTOMATION",
		"TF_INPUT",
		allArgsVariable, planArgsVariable,
	}
)

// InputDigest covers all that a plan is given, apart from its modules, providers and state: the arguments, the var
// files, the backend's settings and the environment, any variable of which may choose another account.
func (w *WorkingDir) InputDigest() string {
	digest := sha256.New()
	addFile := func(path string) {
		if isPipe(path) {
			// What Terraform will read from it is not known, so no other plan is like this one.
			fmt.Fprintln(digest, os.Getpid())
		} else if file, err := os.Open(path); err == nil {
			_, _ = io.Copy(digest, file)
			file.Close()
		}
	}
	fmt.Fprintf(digest, "%q %s %q\n", w.Args.Without(presentationOptions...).Rest, w.backend().Get("config").Raw,
		w.piped)
	for _, path := range w.autoVarFiles() {
		addFile(path)
	}
	for _, variable := range w.Args.Vars {
		fmt.Fprintf(digest, "\n%q %q\n", variable.Assignment, variable.Piped)
		if variable.File != "" && variable.Piped == nil {
			addFile(absolute(w.Dir, variable.File))
		}
	}
	for _, option := range fileOptions {
		for _, name := range w.Args.Values(option) {
			addFile(absolute(w.Dir, name))
		}
	}
	variables := map[string]string{}
	for _, variable := range w.Env.Without(incidentalVariables...).Without(logVariables...) {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		fmt.Fprintf(digest, "%q=%q\n", name, variables[name])
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
