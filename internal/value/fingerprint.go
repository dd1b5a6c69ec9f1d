package value

import "hash/maphash"

var hashSeed = maphash.MakeSeed()

func hashText(text string) uint64 { return maphash.String(hashSeed, text) }

func hashPair(a, b uint64) uint64 { return maphash.Comparable(hashSeed, [2]uint64{a, b}) }

// Fingerprint is equal for values that are Roughly the same, within one process.
func (v Value) Fingerprint() uint64 { return fingerprints(nil).compute(&v) }

// fingerprints remembers those of containers, so that a walk down nested lists hashes each once.
// A nil map remembers nothing.
type fingerprints map[*Value]uint64

func (known fingerprints) of(v *Value) uint64 {
	if known == nil || len(v.Items()) == 0 {
		return known.compute(v)
	}
	fingerprint, found := known[v]
	if !found {
		fingerprint = known.compute(v)
		known[v] = fingerprint
	}
	return fingerprint
}

func (known fingerprints) compute(v *Value) uint64 {
	switch {
	case v.Empty() || v.Kind == Missing:
		return 0
	case v.Scalar():
		return hashText(v.Text)
	case v.Kind == Document:
		return known.of(&v.Items()[0]) + uint64(Document)
	case v.Kind != List && v.Kind != Map:
		return hashText(v.Text) + uint64(v.Kind)
	}
	sum := uint64(v.Kind)
	for i := range v.Items() {
		inner := known.of(&v.Items()[i])
		if v.Kind == List {
			sum += maphash.Comparable(hashSeed, inner)
		} else if inner != 0 {
			sum += hashPair(inner, hashText(v.Keys()[i]))
		}
	}
	return sum
}

// strictHash is equal for values that are Equal. Unlike a fingerprint it tells null from empty and,
// if ordered, one order of a list from another. A number hashes as its text, which may be all that tells it.
func strictHash(v Value, ordered bool) uint64 {
	if v.Scalar() {
		return hashText(v.Text)
	}
	sum := hashText(v.Text) + uint64(v.Kind)
	for i, item := range v.Items() {
		var place uint64
		if v.Kind == Map {
			place = hashText(v.Keys()[i])
		} else if ordered {
			place = uint64(i)
		}
		sum += hashPair(strictHash(item, ordered), place)
	}
	return sum
}
