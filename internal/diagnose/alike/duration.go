package alike

import (
	"math/big"
	"regexp"
	"strings"
	"time"
)

// Duration is one length of time in two notations: "86400" and "24h".
const Duration Kind = "duration-spelling"

var duration = Normalisation{
	Kind:          Duration,
	Title:         "same duration in another format",
	FalsePositive: "a number in another unit",
	Advice:        writeAsStored,
	sameQuantity:  sameDuration,
	wording:       "the format of a duration",
}

func sameDuration(a, b string) bool {
	first, second := seconds(a), seconds(b)
	return first != nil && second != nil && first.Cmp(second) == 0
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
		text = text[len(term[0]):]
		if text == "" {
			return total
		}
	}
}
