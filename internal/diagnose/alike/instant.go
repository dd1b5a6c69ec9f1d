package alike

import (
	"strings"
	"time"
)

// Instant is one moment in two notations or zones.
const Instant Kind = "time-spelling"

var instant = Normalisation{
	Kind:          Instant,
	Title:         "same time in another format",
	FalsePositive: "a change of a time zone that matters",
	Advice:        writeAsStored,
	sameQuantity:  sameInstant,
	wording:       "the format of a time",
}

func sameInstant(a, b string) bool {
	first, ok := parseInstant(a)
	if !ok {
		return false
	}
	second, ok := parseInstant(b)
	return ok && first.Equal(second)
}

// A layout without a zone is read as UTC. Named zones are left out: Go reads those it lacks as UTC.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05",
	"2006-01-02T15:04:05Z07", "2006-01-02 15:04:05 -0700 MST", time.DateOnly,
	// As SQL servers write a timestamp.
	time.DateTime, "2006-01-02 15:04", "2006-01-02 15:04:05 UTC",
	"2006-01-02 15:04:05Z07", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700",
	"2006-01-02 15:04:05 Z07", "2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04:05 Z0700",
	// As HTTP does.
	time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT",
}

func parseInstant(text string) (time.Time, bool) {
	if len(text) < len(time.DateOnly) || !strings.ContainsAny(text, "-,") {
		return time.Time{}, false
	}
	for _, layout := range timeLayouts {
		if parsed, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}
