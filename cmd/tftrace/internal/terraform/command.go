package terraform

import (
	"context"
	"os/exec"
	"slices"
)

// Subcommand prepares a run of the program in the folder. It logs nothing and writes no dump file, whatever the user has set.
func (f *Folder) Subcommand(ctx context.Context, args ...string) *exec.Cmd {
	command := interruptibleCommand(ctx, f.Binary, slices.Concat(f.Global, args)...)
	command.Env = EnvWithout("TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER", "TF_LOG_PATH", "TF_LOG_SDK_PROTO_DATA_DIR")
	command.Env = append(command.Env, f.Place.Env...)
	command.Dir = f.Place.Dir
	return command
}
