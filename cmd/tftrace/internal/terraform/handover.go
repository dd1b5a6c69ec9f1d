package terraform

import (
	"encoding/gob"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
)

// This file lets a shim hand its command to the tftrace that installed it, and wait. That tftrace then has all that
// Terragrunt gives Terraform, while Terragrunt's files and credentials for the command are still in place.

const handoverSocket = "handover"

// handedCall is one start of Terraform.
type handedCall struct {
	Program, Cwd string
	Env          Env
	Words        []string
}

func (c handedCall) subcommand() string {
	if len(c.Words) == 0 {
		return ""
	}
	return c.Words[0]
}

// handedReply is how the shim ends. The zero reply is a silent success.
type handedReply struct {
	// PassThrough has it run the real program after all.
	PassThrough    bool
	Stdout, Stderr []byte
	Status         int
}

func failedReply(err error) handedReply {
	return handedReply{Stderr: fmt.Appendf(nil, "Error: %v\n", err), Status: 1}
}

// serveShims answers the shims that are installed in dir, several at a time. stop waits for the answers under way.
func serveShims(dir string, answer func(handedCall) handedReply) (stop func(), err error) {
	listener, err := net.Listen("unix", filepath.Join(dir, handoverSocket))
	if err != nil {
		return nil, err
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			shim, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() {
				defer shim.Close()
				var call handedCall
				// A shim that is gone has failed its command, which Terragrunt reports.
				if gob.NewDecoder(shim).Decode(&call) == nil {
					_ = gob.NewEncoder(shim).Encode(answer(call))
				}
			})
		}
	})
	return func() {
		listener.Close()
		serving.Wait()
	}, nil
}

// HandsOver reports whether the shim's commands are for the tftrace that installed it to answer.
func (s *Shim) HandsOver() bool {
	_, err := os.Lstat(filepath.Join(s.Recordings, handoverSocket))
	return err == nil
}

// HandOver has that tftrace answer a command, and returns the status to end with.
func (s *Shim) HandOver(words []string) (status int, err error) {
	cwd, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	parent, err := net.Dial("unix", filepath.Join(s.Recordings, handoverSocket))
	if err != nil {
		return 0, err
	}
	defer parent.Close()
	// The other tftrace gets the signal too, and answers once Terraform has released its lock.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, StopSignals...)
	if err := gob.NewEncoder(parent).Encode(handedCall{s.Program, cwd, os.Environ(), words}); err != nil {
		return 0, err
	}
	var reply handedReply
	if err := gob.NewDecoder(parent).Decode(&reply); err != nil {
		return 0, err
	}
	signal.Stop(signals)
	if reply.PassThrough {
		return s.PassThrough(words)
	}
	_, _ = os.Stderr.Write(reply.Stderr)
	_, err = os.Stdout.Write(reply.Stdout)
	return reply.Status, err
}
