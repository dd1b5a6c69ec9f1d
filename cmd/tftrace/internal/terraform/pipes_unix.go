//go:build unix

package terraform

import (
	"os"
	"syscall"
	"time"
)

func makePipe(path string) error { return syscall.Mkfifo(path, 0o600) }

// releaseReaders keeps any reader of the named pipes from waiting for a writer that has gone: it reads an empty file.
func releaseReaders(paths []string) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); len(paths) > 0; {
			select {
			case <-stopped:
				return
			case <-ticks:
			}
			for _, path := range paths {
				// This fails unless there is a reader.
				if pipe, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
					pipe.Close()
				}
			}
		}
	}()
	return func() { close(stopped) }
}
