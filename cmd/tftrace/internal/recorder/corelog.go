package recorder

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
)

const pollInterval = 50 * time.Millisecond

// follower reads a file that is still being written, until finished is closed.
type follower struct {
	file     io.Reader
	finished <-chan struct{}
	// idle is called before each wait.
	idle func() error
}

func (f follower) Read(buffer []byte) (int, error) {
	for {
		if n, err := f.file.Read(buffer); !errors.Is(err, io.EOF) {
			return n, err
		}
		if err := f.idle(); err != nil {
			return 0, err
		}
		select {
		case <-f.finished:
			return f.file.Read(buffer)
		case <-time.After(pollInterval):
		}
	}
}

// coreLog copies Terraform's own log into the journal.
type coreLog struct {
	journal  *journal
	policy   *redact.Policy
	progress func(done int)
	// planned counts the resources with an action, and walked says that the plan got as far as a graph.
	planned int
	walked  bool
	tool    evidence.Tool
	// opened is set once core has named its command. A record of ours before that line would begin a run that has none.
	opened bool
	// stopping is set once core has been interrupted.
	stopping atomic.Bool
	// inError is set from an error's record to the next record.
	inError bool
	// args are the plan's arguments as core read them, those from the environment included.
	args []string
}

func (c *coreLog) copy(file io.Reader, finished <-chan struct{}) error {
	lines := bufio.NewReaderSize(follower{file, finished, c.journal.flush}, 256<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			c.add(bytes.TrimSuffix(line, []byte("\n")))
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (c *coreLog) add(line []byte) {
	if message, isRecord := messageOf(line); isRecord {
		if c.opened {
			c.journal.release()
		}
		c.inError = isError(line)
		switch {
		case c.inError:
			line = []byte(withoutValues(c.policy, string(line)))
		case bytes.HasPrefix(message, []byte("writeChange: recorded ")):
			c.planned++
			c.progress(c.planned)
		case bytes.HasPrefix(message, []byte("Starting graph walk: walkPlan")):
			c.walked = true
		case bytes.HasPrefix(message, []byte("terraform: Stop called")),
			bytes.HasPrefix(message, []byte("tofu: Stop called")):
			c.stopping.Store(true)
		case bytes.HasPrefix(message, []byte("OpenTofu version: ")):
			c.tool = evidence.Tool{Name: "opentofu", Version: versionIn(message)}
		case bytes.HasPrefix(message, []byte("Terraform version: ")):
			c.tool = evidence.Tool{Name: "terraform", Version: versionIn(message)}
		case bytes.HasPrefix(message, []byte("CLI args: ")), bytes.HasPrefix(message, []byte("CLI command args: ")):
			// The second of these lines has them all.
			c.opened = bytes.HasPrefix(message, []byte("CLI command args: "))
			c.args = text.QuotedList(string(message))
			line = []byte(withoutVariables(string(line)))
		case bytes.HasPrefix(message, []byte("TF_CLI_ARGS")):
			// It may hold -var values, and "CLI command args" repeats the rest.
			return
		}
	} else if c.inError {
		line = []byte(c.policy.Error(string(line)))
	}
	_, _ = c.journal.out.Write(line)
	_ = c.journal.out.WriteByte('\n')
}

// versionIn takes the version from a banner such as "Terraform version: 1.15.5 dev".
func versionIn(banner []byte) string {
	_, rest, _ := strings.Cut(string(banner), "version: ")
	version, _, _ := strings.Cut(rest, " ")
	return version
}

// messageOf returns what follows a record's header, which is 2026-01-02T15:04:05.000Z [LEVEL],
// or 2026/01/02 15:04:05 [LEVEL] up to Terraform 0.14. Any other line continues a record.
func messageOf(line []byte) ([]byte, bool) {
	const shortest, longest = len("2026/01/02 15:04:05 [INFO]"), len("2026-01-02T15:04:05.000+0900 [TRACE]")
	beginsWithTime := len(line) >= shortest && line[0] == '2' && line[13] == ':' && line[16] == ':'
	if !beginsWithTime {
		return nil, false
	}
	end := bytes.IndexByte(line[:min(len(line), longest)], ']')
	return bytes.TrimLeft(line[end+1:], " "), end > 0
}

// withoutVariables blanks the value of each -var in a line that ends in []string{"plan", "-var", "a=b"}.
func withoutVariables(line string) string {
	head, list, _ := strings.Cut(line, "{")
	args := terraform.WithoutVarValues(text.QuotedList(list))
	for i := range args {
		args[i] = strconv.Quote(args[i])
	}
	return head + "{" + strings.Join(args, ", ") + "}"
}
