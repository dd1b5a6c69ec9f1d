package alike

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
)

// Size is one size in two units: "2 GB" and "2048".
const Size Kind = "unit-spelling"

var size = Normalisation{
	Kind:          Size,
	Title:         "same size in another unit",
	FalsePositive: "a number in another unit",
	Advice:        writeAsStored,
	sameQuantity:  sameSize,
	wording:       "the unit of a size",
}

func sameSize(a, b string) bool {
	others := sizeReadings(b)
	return slices.ContainsFunc(sizeReadings(a), func(r reading) bool { return slices.Contains(others, r) })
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

// sizeText has the groups: amount, unit without a prefix, prefix, what follows the prefix, prefix of a unit in lower
// case.
var sizeText = regexp.MustCompile(`^` + decimal + ` ?(?:(m|B|(?i:vcpu))|([kKMGTP])(i?B?)|([kmgtp])b)?$`)

func sizeReadings(text string) []reading {
	if len(text) > maxQuantity {
		return nil
	}
	parts := sizeText.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	read := func(on scale, numerator, denominator int64) reading {
		return reading{on, scaled(parts[1], big.NewRat(numerator, denominator)).RatString()}
	}
	unit, suffix := parts[2], parts[4]
	inLowerCase := parts[5] != ""
	prefix := strings.ToUpper(parts[3] + parts[5])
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
	metric := [...]int64{1e3, 1e6, 1e9, 1e12, 1e15}[power]
	binary := int64(1024) << (10 * power)
	switch {
	case strings.HasPrefix(suffix, "i"):
		return []reading{read(standard, binary, 1)}
	case suffix == "" && !inLowerCase:
		return []reading{read(standard, metric, 1)}
	default:
		return []reading{read(standard, metric, 1), read(customary, binary, 1)}
	}
}
