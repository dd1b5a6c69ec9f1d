package terraform

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tftrace/tftrace/internal/config"
)

// An input such as -var-file=<(sops -d prod.enc) can be read once, and tftrace starts several processes that need it.
// So it is read into memory, and each process gets it from a named pipe of its own. It never reaches the disk.

const maxPiped = 64 << 20

// fileOptions name a file that OpenTofu's plan reads, apart from the var files.
var fileOptions = []string{"target-file", "exclude-file"}

const cliConfigVariable = "TF_CLI_CONFIG_FILE"

// isPipe reports whether a second reader of a path might not get what the first one got.
func isPipe(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	// Behind these stands a descriptor that another process lacks, or whose offset it shares.
	isDescriptor := path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") ||
		strings.HasPrefix(path, "/proc/self/")
	return isDescriptor || !info.Mode().IsRegular() && path != os.DevNull
}

// readIfPipe returns nil for any other file, and for one that is missing, which is for Terraform to report.
func readIfPipe(path string) ([]byte, error) {
	if !isPipe(path) {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxPiped+1))
	if len(content) > maxPiped {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxPiped>>20)
	}
	return content, err
}

// readPipes reads each input that is a pipe, unless it has been read.
func (i *Invocation) readPipes() (err error) {
	for at, variable := range i.Args.Vars {
		if variable.File == "" || variable.Piped != nil {
			continue
		}
		if i.Args.Vars[at].Piped, err = readIfPipe(absolute(i.Dir(), variable.File)); err != nil {
			return err
		}
	}
	// Terraform reads its own configuration before it obeys -chdir.
	paths := map[string]string{i.Env.Get(cliConfigVariable): i.Cwd}
	for _, option := range fileOptions {
		for _, name := range i.Args.Values(option) {
			paths[name] = i.Dir()
		}
	}
	if i.piped == nil {
		i.piped = map[string][]byte{}
	}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		if i.piped[name] != nil {
			continue
		}
		content, err := readIfPipe(absolute(paths[name], name))
		if err != nil {
			return err
		}
		if content != nil {
			i.piped[name] = content
		}
	}
	return nil
}

// HasReadPipes reports whether Terraform can no longer read some input for itself.
func (i Invocation) HasReadPipes() bool {
	return len(i.piped) > 0 || slices.ContainsFunc(i.Args.Vars, func(v VarOption) bool { return v.Piped != nil })
}

// autoVarFiles lists the var files that Terraform reads unasked.
func (i Invocation) autoVarFiles() []string {
	entries, _ := os.ReadDir(i.Dir())
	var paths []string
	for _, entry := range entries {
		if config.IsAutoVarFile(entry.Name()) {
			paths = append(paths, filepath.Join(i.Dir(), entry.Name()))
		}
	}
	return paths
}

// autoPipes are left for the plan to read, since no argument can keep Terraform from opening them.
func (i Invocation) autoPipes() []string {
	return slices.DeleteFunc(i.autoVarFiles(), func(path string) bool { return !isPipe(path) })
}

// CheckRepeatable returns an error if a second plan would not get the first one's variables.
func (i Invocation) CheckRepeatable() error {
	if pipes := i.autoPipes(); len(pipes) > 0 {
		return fmt.Errorf("%s is a pipe that Terraform reads unasked, so only one plan would get its variables; "+
			"give it another name, and pass it with -var-file", pipes[0])
	}
	return nil
}

// pipeServer gives contents to one process. Its zero value is ready.
type pipeServer struct {
	dir string
	// served holds each content by the path of its pipe.
	served map[string][]byte
	stops  []func()
	err    error
}

// serve returns the path of a pipe that gives the content to each reader. It ends as the original name does,
// since Terraform tells JSON by that.
func (s *pipeServer) serve(name string, content []byte) string {
	if s.dir == "" && s.err == nil {
		s.dir, s.err = MakeTempDir()
		s.served = map[string][]byte{}
	}
	if s.err != nil {
		return name
	}
	path := filepath.Join(s.dir, strconv.Itoa(len(s.served))+"-"+filepath.Base(name))
	if s.err = makePipe(path); s.err == nil {
		s.served[path] = content
		s.stops = append(s.stops, repeat(path, content))
	}
	return path
}

func (s *pipeServer) close() {
	for _, stop := range s.stops {
		stop()
	}
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}

// repeat writes the content for each reader of a named pipe. Before it does, it puts a new pipe in that one's place,
// or a reader that has not closed it yet would get the content twice.
func repeat(path string, content []byte) (stop func()) {
	var mutex sync.Mutex
	stopped := false
	renew := func() bool {
		mutex.Lock()
		defer mutex.Unlock()
		if stopped {
			return false
		}
		if makePipe(path+".next") != nil || os.Rename(path+".next", path) != nil {
			// The next reader then fails, and does not wait.
			_ = os.Remove(path)
		}
		return true
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for {
			// This waits for a reader.
			pipe, err := os.OpenFile(path, os.O_WRONLY, 0)
			if err != nil {
				return
			}
			if !renew() {
				pipe.Close()
				return
			}
			go func() {
				// The reader may have ended.
				_, _ = pipe.Write(content)
				pipe.Close()
			}()
		}
	}()
	return func() {
		mutex.Lock()
		stopped = true
		// Opening both ends never waits, and lets the waiting writer go.
		pipe, err := os.OpenFile(path, os.O_RDWR, 0)
		mutex.Unlock()
		if err == nil {
			<-done
			pipe.Close()
		}
	}
}

// servedBy returns the invocation with each input that was a pipe named by a pipe of the server's.
func (i Invocation) servedBy(server *pipeServer) Invocation {
	i.Args.Vars = slices.Clone(i.Args.Vars)
	for at, variable := range i.Args.Vars {
		if variable.Piped != nil {
			i.Args.Vars[at].File = server.serve(variable.File, variable.Piped)
		}
	}
	i.Args.Rest = slices.Clone(i.Args.Rest)
	for at, word := range i.Args.Rest {
		option, name, _ := splitOption(word)
		if content, isPiped := i.piped[name]; isPiped && slices.Contains(fileOptions, option) {
			i.Args.Rest[at] = "-" + option + "=" + server.serve(name, content)
		}
	}
	if content, isPiped := i.piped[i.Env.Get(cliConfigVariable)]; isPiped {
		i.Env = i.Env.With(cliConfigVariable + "=" + server.serve(i.Env.Get(cliConfigVariable), content))
	}
	return i
}
