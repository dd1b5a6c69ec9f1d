package framing

import (
	"bytes"
	"math/rand"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-hclog"
)

type record struct {
	Level         Level
	Time          Millis
	Message       string
	First, Second string
}

// randomText is made of what could mislead a reader of headers and fields.
func randomText(random *rand.Rand, extra ...string) string {
	pieces := append([]string{
		"a", "0", "m", " ", ": ", "=", `"`, `C:\dir`, "é日本", "[TRACE] ", "{", "}", "<&>", "tf_rpc", `"@level":"info"`,
		"2031-03-01T12:00:00.123Z [WARN]  ", "12:00:00.123 ", " level=",
	}, extra...)
	var text strings.Builder
	for range random.Intn(6) {
		text.WriteString(pieces[random.Intn(len(pieces))])
	}
	return text.String()
}

func TestRecordsOfHclogAreReadBack(t *testing.T) {
	levels := map[Level]hclog.Level{Error: hclog.Error, Warn: hclog.Warn, Info: hclog.Info, Debug: hclog.Debug, Trace: hclog.Trace}
	random := rand.New(rand.NewSource(1))
	for range 5000 {
		asJSON := random.Intn(2) == 0
		var extra []string
		if asJSON {
			extra = []string{"\n", "\t", "\x1b[0m", `\`, " tf_rpc=x"}
		}
		now := time.UnixMilli(1e12 + random.Int63n(1e12)).In(time.FixedZone("", (random.Intn(49)-24)*1800))
		want := record{
			Level(1 + random.Intn(5)), Millis(now.UnixMilli()), "m" + randomText(random, extra...),
			"v" + randomText(random, extra...), randomText(random, extra...),
		}
		if !asJSON {
			// In text, a field's name within another value cannot be told from the field.
			want.Message, want.First = strings.ReplaceAll(want.Message, "tf_rpc=", ""), strings.ReplaceAll(want.First, "tf_rpc=", "")
		}
		var log bytes.Buffer
		hclog.New(&hclog.LoggerOptions{Output: &log, Level: hclog.Trace, JSONFormat: asJSON, TimeFn: func() time.Time { return now }}).
			Log(levels[want.Level], want.Message, "tf_rpc_id", want.First, "tf_rpc", want.Second)
		for _, wrapping := range []string{"CRLF", "job, step, time", "colour"} {
			var got []record
			err := Scan(bytes.NewReader(wrappings[wrapping](log.Bytes())), func(line *Line) {
				message, _, _ := strings.Cut(line.Message(), ": tf_rpc_id=")
				got = append(got, record{line.Level, line.Time(), message, line.Field("tf_rpc_id"), line.Field("tf_rpc")})
			})
			if err != nil || len(got) != 1 || got[0] != want {
				t.Fatalf("%s%v with %s (-want +got):\n%s", &log, err, wrapping, cmp.Diff([]record{want}, got))
			}
		}
	}
}
