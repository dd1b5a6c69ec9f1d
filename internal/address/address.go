// Package address takes resource addresses apart, and keeps each part as Terraform writes it.
//
// It scans bytes instead of parsing HCL because a log names every instance several times.
package address

import (
	"strconv"
	"strings"
)

// Instance is an address with its keys: module.m["a b"].aws_vpc.main[0].
type Instance string

// Config is an address without keys. It also names the graph's locals, variables and outputs.
type Config string

// Cut splits text after the address that it starts with: at the first blank outside a key.
func Cut(text string) (Instance, string) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[':
			i = keyEnd(text, i)
		case ' ':
			return Instance(text[:i]), text[i+1:]
		}
	}
	return Instance(text), ""
}

// keyEnd returns the index of the bracket that closes the key opened at start, or the last index.
func keyEnd(text string, start int) int {
	quoted := false
	for i := start; i < len(text); i++ {
		switch {
		case quoted && text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case !quoted && text[i] == ']':
			return i
		}
	}
	return len(text) - 1
}

// MapKeys rewrites each key, given with its brackets.
func (a Instance) MapKeys(rewrite func(key string) string) Instance {
	text := string(a)
	var out string
	for {
		start := strings.IndexByte(text, '[')
		if start < 0 {
			return Instance(out + text)
		}
		end := keyEnd(text, start) + 1
		out += text[:start] + rewrite(text[start:end])
		text = text[end:]
	}
}

// Config returns the address without its keys.
func (a Instance) Config() Config { return Config(a.MapKeys(func(string) string { return "" })) }

// Module returns the module instance with its final dot, or "" for the root module.
func (a Instance) Module() Instance {
	// A key may hold dots.
	blanked := a.MapKeys(func(key string) string { return strings.Repeat("_", len(key)) })
	return a[:len(Config(blanked).Module())]
}

// LastIndex splits the address around its last count index.
func (a Instance) LastIndex() (before string, index int, after string, ok bool) {
	text := string(a)
	for i := 0; i < len(text); i++ {
		if text[i] != '[' {
			continue
		}
		end := keyEnd(text, i)
		if n, err := strconv.Atoi(text[i+1 : max(end, i+1)]); err == nil {
			before, index, after, ok = text[:i], n, text[end+1:], true
		}
		i = end
	}
	return before, index, after, ok
}

// Within reports whether the instance is the target or lies in it, as -target means it.
func (a Instance) Within(target Instance) bool {
	rest, found := strings.CutPrefix(string(a), string(target))
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Local returns the address within its module.
func (c Config) Local() string {
	local := string(c)
	for strings.HasPrefix(local, "module.") {
		_, local, _ = strings.Cut(local[len("module."):], ".")
	}
	return local
}

// Module returns the module path with its final dot, or "" for the root module.
func (c Config) Module() string { return string(c[:len(c)-len(c.Local())]) }

// IsData reports whether the address is a data source's.
func (c Config) IsData() bool { return strings.HasPrefix(c.Local(), "data.") }

// Type returns the resource type.
func (c Config) Type() string {
	name, _, _ := strings.Cut(strings.TrimPrefix(c.Local(), "data."), ".")
	return name
}

// Name returns the resource's own name.
func (c Config) Name() string { return string(c[strings.LastIndexByte(string(c), '.')+1:]) }

// Compare orders addresses as people do: [2] before [10].
func Compare(a, b Instance) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	inNumber := i > 0 && (a[i-1] == '[' || leadingDigits(string(a[i-1:])) > 0)
	longer := leadingDigits(string(a[i:])) - leadingDigits(string(b[i:]))
	if inNumber && longer != 0 {
		return longer
	}
	return strings.Compare(string(a[i:]), string(b[i:]))
}

func leadingDigits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

// FirstAndCount names one or more addresses briefly: "a.b", or "a.b and 2 more".
func FirstAndCount(addresses []Instance) string {
	if len(addresses) == 1 {
		return string(addresses[0])
	}
	return string(addresses[0]) + " and " + strconv.Itoa(len(addresses)-1) + " more"
}
