package recorder

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/recording"
)

const planPieceSize = 1 << 20

// journal writes a recording. Any goroutine may add records. They wait in a queue until the one goroutine
// that copies core's log reaches the gap between two of core's records.
type journal struct {
	out *bufio.Writer

	mu      sync.Mutex
	queue   bytes.Buffer
	records hclog.Logger // writes to queue
}

func newJournal(log io.Writer) *journal {
	j := &journal{out: bufio.NewWriterSize(log, 256<<10)}
	j.records = hclog.New(&hclog.LoggerOptions{Name: recording.Logger, Output: &j.queue, Mutex: hclog.NoopLocker{}})
	j.add(recording.Start, recording.FieldFormat, recording.Version, recording.FieldPlatform, terraform.Platform)
	j.release()
	return j
}

// withUnit adds a unit to the first line of a recording.
func withUnit(start, unit string) string {
	if unit == "" {
		return start
	}
	return fmt.Sprintf("%s %s=%q\n", strings.TrimSuffix(start, "\n"), recording.FieldData, encode([]byte(unit)))
}

// Write queues whole lines that are no records of ours: a provider's log, or the plan text.
func (j *journal) Write(lines []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.queue.Write(lines)
}

// release moves the queue to the output. A write error stays with the output, for flush to report.
func (j *journal) release() {
	j.mu.Lock()
	defer j.mu.Unlock()
	_, _ = j.queue.WriteTo(j.out)
	j.queue.Reset()
}

func (j *journal) flush() error {
	if err := j.out.Flush(); err != nil {
		return fmt.Errorf("cannot write the recording: %w", err)
	}
	return nil
}

func (j *journal) add(message string, fields ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.records.Info(message, fields...)
}

func encode(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func (j *journal) provider(provider address.Provider, ran, locked string) {
	fields := []any{recording.FieldAddress, string(provider)}
	if ran != "" {
		fields = append(fields, recording.FieldVersion, ran)
	}
	if locked != "" {
		fields = append(fields, recording.FieldLocked, locked)
	}
	j.add(recording.Provider, fields...)
}

func (j *journal) schema(of resourceType, version int64, encoded []byte) {
	j.add(recording.Schema, recording.FieldAddress, string(of.provider), recording.FieldType, of.name,
		recording.FieldSchemaVersion, version, recording.FieldData, encode(encoded))
}

func (j *journal) providerSchema(provider address.Provider, encoded []byte) {
	j.add(recording.ProviderSchema, recording.FieldAddress, string(provider), recording.FieldData, encode(encoded))
}

func (j *journal) call(
	id callID, of resourceType, settings string, exchange provider.Exchange, values []provider.Value,
) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.records.Info(recording.Call, recording.FieldCall, int64(id), recording.FieldRPC, string(exchange.RPC),
		recording.FieldAddress, string(of.provider), recording.FieldType, of.name, recording.FieldSettings, settings,
		recording.FieldBegan, exchange.Began.UnixMicro(), recording.FieldEnded, exchange.Ended.UnixMicro())
	for _, value := range values {
		j.records.Info(recording.Value, recording.FieldCall, int64(id),
			recording.FieldName, string(value.Part), recording.FieldData, encode(value.Data))
	}
}

func (j *journal) tag(id callID, resource string) {
	j.add(recording.Tag, recording.FieldCall, int64(id), recording.FieldData, encode([]byte(resource)))
}

func (j *journal) plan(document []byte) {
	for piece := range slices.Chunk(document, planPieceSize) {
		j.add(recording.Plan, recording.FieldData, encode(piece))
		j.release()
	}
}

func (j *journal) notice(sentence string) {
	j.add(recording.Notice, recording.FieldData, encode([]byte(sentence)))
}

func (j *journal) failure(text string) {
	j.add(recording.Failure, recording.FieldData, encode([]byte(text)))
}

func (j *journal) end() error {
	j.add(recording.End)
	j.release()
	return j.flush()
}
