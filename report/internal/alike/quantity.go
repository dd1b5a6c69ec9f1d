package alike

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tftrace/tftrace/internal/value"
)

// maxQuantity is the length past which a text is no amount or time.
const maxQuantity = 100

// quantities reports in which sense two different texts are the same amount or time.
func (m *matcher) quantities(a, b string) (Kind, bool) {
	if !mayBeQuantity(a) || !mayBeQuantity(b) {
		return "", false
	}
	x, aBare := value.Num(a)
	y, bBare := value.Num(b)
	if aBare && bBare {
		return NumberSpelling, x.Text == y.Text
	}
	if !m.spend(unitsPerQuantity) {
		return "", false
	}
	if x, y := seconds(a), seconds(b); x != nil && y != nil && x.Cmp(y) == 0 {
		return Duration, true
	}
	others := sizeReadings(b)
	if slices.ContainsFunc(sizeReadings(a), func(r reading) bool { return slices.Contains(others, r) }) {
		return Size, true
	}
	if x, ok := instant(a); ok {
		y, ok := instant(b)
		return Instant, ok && x.Equal(y)
	}
	return "", false
}

// mayBeQuantity spares most texts the readings. A quantity opens with a number, with the P of a period, or with a weekday.
func mayBeQuantity(text string) bool {
	if len(text) > maxQuantity || !strings.ContainsAny(text, "0123456789") {
		return false
	}
	return strings.Contains("0123456789.+-P", text[:1]) || strings.IndexByte(text, ',') == len("Mon")
}

const decimal = `(\d+(?:\.\d+)?|\.\d+)`

// scaled multiplies a literal that matched decimal.
func scaled(literal string, factor *big.Rat) *big.Rat {
	amount, _ := new(big.Rat).SetString(literal)
	return amount.Mul(amount, factor)
}

var (
	bareAmount   = regexp.MustCompile(`^` + decimal + `$`)
	durationTerm = regexp.MustCompile(`^` + decimal + ` ?(\pL+) ?`)
	// Months and years have no fixed length, so they are left out.
	isoDuration = regexp.MustCompile(`^P((?:[\d.]+[WD])*)(?:T((?:[\d.]+[HMS])+))?$`)
)

const day = 24 * time.Hour

var durationUnits = map[string]time.Duration{
	"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "ms": time.Millisecond,
	"s": time.Second, "sec": time.Second, "second": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": day, "day": day, "days": day, "w": 7 * day, "week": 7 * day, "weeks": 7 * day,
}

// seconds returns the length of a duration, or nil. A bare number counts seconds.
func seconds(text string) *big.Rat {
	if bareAmount.MatchString(text) {
		return scaled(text, big.NewRat(1, 1))
	}
	if parts := isoDuration.FindStringSubmatch(text); parts != nil {
		text = strings.ToLower(parts[1] + parts[2])
	}
	total := new(big.Rat)
	for {
		term := durationTerm.FindStringSubmatch(text)
		if term == nil || durationUnits[term[2]] == 0 {
			return nil
		}
		total.Add(total, scaled(term[1], big.NewRat(int64(durationUnits[term[2]]), int64(time.Second))))
		if text = text[len(term[0]):]; text == "" {
			return total
		}
	}
}

// scale keeps apart the conventions under which sizes are read.
type scale uint8

const (
	standard  scale = iota // SI and IEC prefixes
	customary              // GB as 1024 MB. A bare number counts bytes or MB
	cpuShares              // 1024 to a vCPU
)

// reading is one meaning that a size may have.
type reading struct {
	scale  scale
	amount string
}

var size = regexp.MustCompile(`^` + decimal + ` ?(?:(m|B|(?i:vcpu))|([kKMGTP])(i?B?)|([kmgtp])b)?$`)

func sizeReadings(text string) []reading {
	if len(text) > maxQuantity {
		return nil
	}
	parts := size.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	read := func(on scale, numerator, denominator int64) reading {
		return reading{on, scaled(parts[1], big.NewRat(numerator, denominator)).RatString()}
	}
	unit, prefix, suffix := parts[2], strings.ToUpper(parts[3]+parts[5]), parts[4]
	switch {
	case unit == "m":
		return []reading{read(standard, 1, 1000)}
	case unit == "B":
		return []reading{read(standard, 1, 1), read(customary, 1, 1)}
	case unit != "":
		return []reading{read(cpuShares, 1024, 1)}
	case prefix == "":
		return []reading{read(standard, 1, 1), read(customary, 1, 1), read(customary, 1<<20, 1), read(cpuShares, 1, 1)}
	}
	power := strings.Index("KMGTP", prefix)
	metric, binary := [...]int64{1e3, 1e6, 1e9, 1e12, 1e15}[power], int64(1024)<<(10*power)
	switch {
	case strings.HasPrefix(suffix, "i"):
		return []reading{read(standard, binary, 1)}
	case suffix == "" && parts[5] == "":
		return []reading{read(standard, metric, 1)}
	default:
		return []reading{read(standard, metric, 1), read(customary, binary, 1)}
	}
}

// A layout without a zone is read as UTC. Named zones are left out: Go reads those it lacks as UTC.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700 MST", time.DateTime, time.DateOnly,
	time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT",
}

func instant(text string) (time.Time, bool) {
	if len(text) < len(time.DateOnly) {
		return time.Time{}, false
	}
	for _, layout := range timeLayouts {
		if parsed, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}
