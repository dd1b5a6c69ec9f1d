package text

import "unique"

// Interned returns an equal string that shares its memory with the other recent ones. A large plan has thousands of
// changes, and few different sentences about them.
func Interned(sentence string) string { return unique.Make(sentence).Value() }
