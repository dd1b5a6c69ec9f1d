//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// responsesSize is how large a log grows.
const responsesSize = 200 * megabyte

// responseLog is a real plan in the fixture api-responses. What the provider logs at DEBUG while it reads is
// repeated under other names. A real plan of as many objects would have far more other lines between.
type responseLog struct {
	provider string
	// name is a word in each object's name.
	name    string
	changes int
}

func init() {
	for _, input := range []responseLog{{"aws", "till", 4}, {"azurerm", "shop", 3}, {"google", "shop", 4}} {
		register(benchmark{
			name: "responses/" + input.provider, runs: 7, maxRatio: 3, maxRSS: 160 * megabyte,
			prepare: input.againstGrep,
		})
	}
}

func (input responseLog) againstGrep(space workspace) (pairing, error) {
	dir, err := space.cached("responses-"+input.provider, input.write)
	return pairing{
		input:        fmt.Sprintf("%d MB of %s's requests and responses", responsesSize/megabyte, input.provider),
		subject:      command{dir: dir, stdin: logFile, args: []string{space.tftrace()}},
		baseline:     grepIn(dir),
		baselineName: "grep -c",
		changes:      input.changes,
	}, err
}

func (input responseLog) write(dir string) error {
	unpack := command{args: []string{
		"tar", "-xJf", filepath.Join("fixtures", "cases", "api-responses.tar.xz"), "-C", dir, "--strip-components=2",
		"api-responses/" + input.provider,
	}}
	if _, err := unpack.run(io.Discard); err != nil {
		return err
	}
	path := filepath.Join(dir, logFile)
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	messages, end := debugRecords(original)
	if len(messages) == 0 {
		return fmt.Errorf("the log of %s has no responses", input.provider)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	// A failed write stays with the writer, for Flush to report.
	out := bufio.NewWriter(file)
	_, _ = out.Write(original[:end])
	for i := range responsesSize / len(messages) {
		renamed := bytes.ReplaceAll(messages, []byte(input.name), fmt.Appendf(nil, "n%d", i))
		_, _ = out.Write(bytes.ReplaceAll(renamed, []byte("tf_req_id="), fmt.Appendf(nil, "tf_req_id=%d", i)))
	}
	_, _ = out.Write(original[end:])
	return errors.Join(out.Flush(), file.Close())
}

// debugRecords returns the provider's DEBUG records in the plan walk, and where the last of them ends.
func debugRecords(log []byte) (messages []byte, end int) {
	at, planning, matches := 0, false, false
	for line := range bytes.Lines(log) {
		at += len(line)
		planning = planning || bytes.Contains(line, []byte("refresh for "))
		if startsRecord := line[0] == '2'; startsRecord {
			matches = planning && bytes.Contains(line, []byte("[DEBUG] provider.terraform-provider-"))
		}
		if matches {
			messages, end = append(messages, line...), at
		}
	}
	return messages, end
}
