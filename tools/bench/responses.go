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
	"regexp"
)

// responsesSize is how large a log grows.
const responsesSize = 100 * megabyte

// responseLog is a real plan in the fixture api-responses. Its requests and responses are repeated under other names,
// since a provider takes hours to read that many objects from a mock.
type responseLog struct {
	provider string
	// name is a word in each object's name, and message matches the first line of each record that is repeated.
	name    string
	message *regexp.Regexp
	changes int
}

func init() {
	dumped := regexp.MustCompile(`\[DEBUG\] provider\.terraform-provider-`)
	for _, input := range []responseLog{
		{"aws", "till", regexp.MustCompile(`: HTTP Re(quest Sent|sponse Received): `), 4},
		{"azurerm", "shop", dumped, 3},
		{"google", "shop", dumped, 4},
	} {
		register(benchmark{
			name: "responses/" + input.provider, runs: 7, maxRatio: 3, maxRSS: 160 * megabyte, prepare: input.againstGrep,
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
	messages, end := input.messagesIn(original)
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

// messagesIn returns the matching records of the plan walk, and where the last of them ends.
func (input responseLog) messagesIn(log []byte) (messages []byte, end int) {
	at, planning, matches := 0, false, false
	for line := range bytes.Lines(log) {
		at += len(line)
		planning = planning || bytes.Contains(line, []byte("refresh for "))
		if startsRecord := line[0] == '2'; startsRecord {
			matches = planning && input.message.Match(line)
		}
		if matches {
			messages, end = append(messages, line...), at
		}
	}
	return messages, end
}
