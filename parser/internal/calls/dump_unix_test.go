//go:build unix

package calls

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// Opening the FIFO would block for ever.
func TestOnlyRegularFilesAreOpened(t *testing.T) {
	dumps := DumpDir{Dir: t.TempDir()}
	in := func(name string) string { return filepath.Join(dumps.Dir, name) }
	err := errors.Join(os.WriteFile(in("key"), []byte(`"secret"`), 0o600), os.Symlink(in("key"), in("link.json")), syscall.Mkfifo(in("fifo.json"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []tracelog.DumpName{"link.json", "fifo.json"} {
		if got := dumps.Read(name); got.Present() || dumps.Holds(name) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
