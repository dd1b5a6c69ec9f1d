//go:build e2e && unix

// Package e2e runs the built command against real Terraform, OpenTofu and providers. `make e2e` installs them.
package e2e

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

// tool is a program's path below the tools directory.
type tool string

const (
	unproxied tool = "terraform-0.13.7/bin/terraform"
	oldest    tool = "terraform-1.3.9/bin/terraform"
	middle    tool = "terraform-1.9.8/bin/terraform"
	latest    tool = "terraform-1.15.5/bin/terraform"
	openTofu  tool = "opentofu-1.11.5/bin/tofu"
)

func (t tool) name() string { return strings.Split(string(t), "/")[0] }

var (
	toolsDir string
	tftrace  string
	// mirror holds every version of every provider. Nothing is installed from anywhere else.
	mirror string
)

func TestMain(m *testing.M) {
	shared, err := os.MkdirTemp("", "e2e")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(shared) }()
	if err := prepare(shared); err != nil {
		log.Panic(err)
	}
	m.Run()
}

func prepare(shared string) (err error) {
	if toolsDir, err = filepath.Abs(cmp.Or(os.Getenv("TFTRACE_TOOLS"), "../.tools")); err != nil {
		return err
	}
	tftrace, mirror = filepath.Join(shared, "tftrace"), filepath.Join(shared, "mirror")
	if output, err := exec.Command("go", "build", "-o", tftrace, "../cmd/tftrace").CombinedOutput(); err != nil {
		return fmt.Errorf("building tftrace: %w\n%s", err, output)
	}
	// Each match is PACKAGE/plugins/HOST/NAMESPACE/TYPE/VERSION/PLATFORM/EXECUTABLE.
	executables, _ := fs.Glob(os.DirFS(toolsDir), "*/plugins/*/*/*/*/*/terraform-provider-*")
	if len(executables) == 0 {
		return fmt.Errorf("no providers in %s; run scripts/tools", toolsDir)
	}
	for _, executable := range executables {
		_, place, _ := strings.Cut(executable, "/plugins/")
		link := filepath.Join(mirror, place)
		if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
			return err
		}
		if err := os.Symlink(filepath.Join(toolsDir, executable), link); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}

// project is a Terraform directory with a home and a temporary directory of its own.
type project struct {
	*testing.T
	dir, temp, binary string
	env               []string
}

func newProject(t *testing.T, program tool, configuration string) *project {
	t.Helper()
	// t.TempDir holds the test's name, and may be too long for a socket.
	temp, err := os.MkdirTemp("", "e2e")
	p := &project{T: t, dir: t.TempDir(), temp: temp, binary: filepath.Join(toolsDir, string(program))}
	p.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	p.env = []string{"PATH=" + filepath.Dir(p.binary), "HOME=" + t.TempDir(), "TMPDIR=" + temp, "CHECKPOINT_DISABLE=1"}
	p.configureCLI("")
	p.write("main.tf", configuration)
	return p
}

// configureCLI makes the mirror the only installation method, after any other blocks given.
func (p *project) configureCLI(blocks string) {
	file := filepath.Join(p.TempDir(), "cli.tfrc")
	p.must(os.WriteFile(file, fmt.Appendf(nil, "provider_installation {\n%s\nfilesystem_mirror { path = %q }\n}\n", blocks, mirror), 0o600))
	p.env = append(p.env, "TF_CLI_CONFIG_FILE="+file)
}

// serve starts a server on loopback that the project's programs trust, and returns its host and port.
func (p *project) serve(handler http.Handler) string {
	if runtime.GOOS == "darwin" {
		p.Skip("macOS ignores SSL_CERT_FILE")
	}
	server, authority := httptest.NewTLSServer(handler), filepath.Join(p.TempDir(), "ca.pem")
	p.Cleanup(server.Close)
	p.must(os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	p.env = append(p.env, "SSL_CERT_FILE="+authority)
	return server.Listener.Addr().String()
}

// applied initialises the directory and creates its resources.
func (p *project) applied(args ...string) *project {
	p.Helper()
	p.terraform("init", "-plugin-dir="+mirror)
	p.terraform(append([]string{"apply", "-auto-approve"}, args...)...)
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(name, text string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	p.must(os.MkdirAll(filepath.Dir(path), 0o700))
	p.must(os.WriteFile(path, []byte(text), 0o600))
}

func (p *project) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	p.must(err)
	return string(text)
}

// result is how a command ended.
type result struct {
	stdout, stderr string
	status         int
}

func (r result) String() string {
	return fmt.Sprintf("status %d\nstdout: %.3000s\nstderr: %.3000s", r.status, r.stdout, r.stderr)
}

func (p *project) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = p.dir, p.env
	return command
}

// start returns a function that waits for the command.
func (p *project) start(command *exec.Cmd) func() result {
	p.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	p.must(command.Start())
	return func() result {
		_ = command.Wait()
		return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
	}
}

func (p *project) succeeded(r result) string {
	p.Helper()
	if r.status != 0 {
		p.Fatal(r)
	}
	return r.stdout
}

func (p *project) terraform(args ...string) string {
	p.Helper()
	return p.succeeded(p.start(p.command(p.binary, args...))())
}

// tftrace runs the command, and checks that it left the directory as it was and nothing behind.
func (p *project) tftrace(args ...string) result {
	p.Helper()
	defer p.expectNoTrace()()
	return p.start(p.command(tftrace, args...))()
}

// expectNoTrace notes the present state, and returns a function that fails if it has changed.
func (p *project) expectNoTrace() func() {
	before := p.snapshot()
	return func() {
		p.Helper()
		if diff := gocmp.Diff(before, p.snapshot()); diff != "" {
			p.Errorf("files changed (-before +after):\n%s", diff)
		}
		if running := p.processes(); running != nil {
			p.Errorf("still running: %q", running)
		}
	}
}

// snapshot describes each file of the project and of its temporary directory.
func (p *project) snapshot() map[string]string {
	files := map[string]string{}
	for _, root := range []string{p.dir, p.temp} {
		p.must(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			files[path] = entry.Type().String()
			if entry.Type().IsRegular() {
				content, err := os.ReadFile(path)
				files[path] = fmt.Sprintf("%x", sha256.Sum256(content))
				return err
			}
			return nil
		}))
	}
	return files
}

// processes lists the programs that run in the project's directory. Only Linux can tell.
func (p *project) processes() []string {
	var running []string
	cwds, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, cwd := range cwds {
		if target, _ := os.Readlink(cwd); target == p.dir || strings.HasPrefix(target, p.dir+"/") {
			program, _ := os.Readlink(filepath.Join(filepath.Dir(cwd), "exe"))
			running = append(running, program)
		}
	}
	return running
}

// report is the part of the JSON report that these tests read.
type report struct {
	Evidence, Warnings []string
	Changes            []change
	Versions           []struct{ Version, Result string }
	FirstBad           string `json:"first_bad"`
}

type change struct {
	Address, Action, Verdict, Origin, Stage string
	ProviderVersion                         string `json:"provider_version"`
	Attributes                              []attribute
}

type attribute struct {
	Path           string
	Prior, Planned struct {
		Kind  string
		Value json.RawMessage
	}
}

// report runs a subcommand with the JSON format.
func (p *project) report(subcommand string, args ...string) report {
	p.Helper()
	var decoded report
	output := p.succeeded(p.tftrace(slices.Concat([]string{subcommand, "--format", "json"}, args)...))
	p.must(json.Unmarshal([]byte(output), &decoded))
	return decoded
}

func (r report) actions() map[string]string {
	actions := map[string]string{}
	for _, planned := range r.Changes {
		actions[planned.Address] = planned.Action
	}
	return actions
}

func equal[Value any](t testing.TB, want, got Value) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// quirks requires one version of both quirk providers, and gives each a provider block with these arguments.
func quirks(version, arguments string) string {
	return fmt.Sprintf(`
terraform {
  required_providers {
    quirk  = { source = "example.com/tftrace/quirk", version = %[1]q }
    quirk6 = { source = "example.com/tftrace/quirk6", version = %[1]q }
  }
}
provider "quirk" {
  folder = "api"
  %[2]s
}
provider "quirk6" {
  folder = "api6"
  %[2]s
}
variable "release" { default = "old" }
`, version, arguments)
}
