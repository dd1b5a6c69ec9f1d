package recorder

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// callerLog is the log that the caller of a shim has asked for with TF_LOG. Terraform writes its own part as usual.
// The providers' part is written here, since Terraform has not started them. A nil callerLog means that none is wanted.
type callerLog struct {
	providers hclog.SinkAdapter
	file      *os.File
}

func openCallerLog(plan terraform.Invocation) *callerLog {
	env := plan.Env
	if cmp.Or(env.Get("TF_LOG"), env.Get("TF_LOG_CORE"), env.Get("TF_LOG_PROVIDER")) == "" {
		return nil
	}
	log := &callerLog{}
	options := &hclog.LoggerOptions{Output: os.Stderr, JSONFormat: strings.EqualFold(env.Get("TF_LOG"), "json")}
	if path := env.Get("TF_LOG_PATH"); path != "" {
		// Terraform opens it before it obeys -chdir, and falls back on standard error too.
		if !filepath.IsAbs(path) {
			path = filepath.Join(plan.Cwd, path)
		}
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
			log.file, options.Output = file, file
		}
	}
	// As in Terraform, a word that is no level means trace.
	level := cmp.Or(env.Get("TF_LOG_PROVIDER"), env.Get("TF_LOG"), "off")
	options.Level = cmp.Or(hclog.LevelFromString(level), hclog.Trace)
	log.providers = hclog.NewSinkAdapter(options)
	return log
}

func (l *callerLog) close() {
	if l != nil && l.file != nil {
		l.file.Close()
	}
}
