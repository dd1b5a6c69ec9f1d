//go:build unix

package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
)

const (
	logFile = "trace.log"
	dumpDir = "protocol"
	// fileList names the log and each dump file, one a line.
	fileList = "files.txt"
)

type logForm struct {
	name, description string
	level             string
	dumps             bool
}

var (
	textLog      = logForm{name: "text", description: "text log", level: "trace"}
	jsonLog      = logForm{name: "json", description: "JSON log", level: "json"}
	logWithDumps = logForm{name: "dumps", description: "log and its dumps", level: "trace", dumps: true}
)

// recording returns a directory with the log of one plan, its lock file and any dump files.
func (w workspace) recording(instances int, form logForm) (string, error) {
	return w.cached(fmt.Sprintf("%s-%d", form.name, instances), func(dir string) error {
		log.Printf("recording a %s of %d instances", form.description, instances)
		project, err := w.project(instances)
		if err != nil {
			return err
		}
		plan := w.terraform(project, "plan")
		plan.env = append(plan.env, "TF_LOG="+form.level, "TF_LOG_PATH="+filepath.Join(dir, logFile))
		if form.dumps {
			if err := os.Mkdir(filepath.Join(dir, dumpDir), 0o755); err != nil {
				return err
			}
			plan.env = append(plan.env, "TF_LOG_SDK_PROTO_DATA_DIR="+filepath.Join(dir, dumpDir))
		}
		if _, err := plan.run(io.Discard); err != nil {
			return err
		}
		if err := listFiles(dir); err != nil {
			return err
		}
		return os.Link(filepath.Join(project, lockFile), filepath.Join(dir, lockFile))
	})
}

func listFiles(dir string) error {
	list, err := os.Create(filepath.Join(dir, fileList))
	if err != nil {
		return err
	}
	defer list.Close()
	_, err = command{dir: dir, args: []string{"find", ".", "-type", "f", "!", "-name", fileList}}.run(list)
	return err
}
