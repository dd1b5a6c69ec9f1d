package main

import (
	"math/rand/v2"
	"slices"
)

// lookAlikes are strings that a comparer might take for one value. To an API that keeps bytes, they all differ.
type lookAlikes []string

var (
	numbers    = lookAlikes{"1", "1.0", "01", "1.00", "1e0", "1.1", "1.10", "9007199254740992", "9007199254740993"}
	cases      = lookAlikes{"tcp", "TCP", "Tcp", "true", "True"}
	whitespace = lookAlikes{"a b", "a  b", " a b", "a b\n", "a b\r\n", "a\tb"}
	blanks     = lookAlikes{"", "null", " ", "0", "false", "[]", "{}"}
	letters    = lookAlikes{"a", "b", "c", "a,b", "b,a"}
	hostnames  = lookAlikes{"example.com", "example.com.", "Example.com", "https://example.com", "https://example.com/"}
	durations  = lookAlikes{"60s", "1m", "60", "1m0s", "1h"}
	sizes      = lookAlikes{"1Gi", "1024Mi", "1G", "1000M"}
	instants   = lookAlikes{"2030-01-01T00:00:00Z", "2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00.000Z"}
	documents  = lookAlikes{
		`{"a":1,"b":["x","y"]}`, `{"b":["x","y"],"a":1}`, `{ "a": 1, "b": ["x", "y"] }`, `{"a":1.0,"b":["x","y"]}`,
		`{"a":"1","b":["x","y"]}`, `{"a":1,"b":["y","x"]}`, `{"a":1,"b":["x","x"]}`,
		`{"a":1,"b":["x"]}`, `{"a":1,"b":"x"}`,
		`{"a":1,"b":["x","y"],"c":null}`, `{"a":1,"b":["x","y"],"c":{}}`, `{"a":1,"b":["x","y"],"essential":true}`,
	}
	manifests = lookAlikes{
		"a: 1\nb: [x, y]\n", "b: [x, y]\na: 1\n", "a: '1'\nb: [x, y]\n", "a: 1\nb: [y, x]\n", "{a: 1, b: [x, x]}",
	}

	lookAlikeSets = []lookAlikes{
		numbers, numbers, cases, whitespace, blanks, blanks, letters, hostnames, durations, documents, manifests,
	}
)

// words are what a value is built from. Nil stands for null, and no words for an empty value.
type words []string

func (f lookAlikes) draw(rng *rand.Rand) words {
	switch rng.IntN(12) {
	case 0:
		return nil
	case 1:
		return words{}
	}
	drawn := make(words, 1+rng.IntN(3))
	for i := range drawn {
		drawn[i] = pick(rng, f)
	}
	return drawn
}

// vary makes one small change of the kind that is easily overlooked. The result may equal the original.
func (f lookAlikes) vary(rng *rand.Rand, original words) words {
	if len(original) == 0 {
		return pick(rng, []words{nil, {}, {pick(rng, f)}})
	}
	varied := slices.Clone(original)
	one, other := rng.IntN(len(varied)), rng.IntN(len(varied))
	switch rng.IntN(9) {
	case 0, 1:
		varied[one] = varied[other]
	case 2:
		varied = append(varied, varied[one])
	case 3:
		varied = slices.Delete(varied, one, one+1)
	case 4, 5:
		varied[one], varied[other] = varied[other], varied[one]
	case 6:
		return f.draw(rng)
	default:
		varied[one] = pick(rng, f)
	}
	return varied
}
