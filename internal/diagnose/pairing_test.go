package diagnose

import "testing"

func TestElementsArePairedByContent(t *testing.T) {
	const rules = `"a":[{"port":22,"via":"tcp"},{"port":53,"via":"udp"}]`
	cases{
		"a normalised field moves its block": {
			edit(rules, `"a":[{"port":53,"via":"UDP"},{"port":22,"via":"tcp"}]`), "suspect letter-case provider: a[0].via",
		},
		"an edited field moves its block": {
			edit(rules, `"a":[{"port":53,"via":"tcp6"},{"port":22,"via":"tcp"}]`), "real config-edit config: a[0].via",
		},
		"two normalised values swap their places": {edit(`"a":["B","a"]`, `"a":["A","b"]`), "suspect letter-case provider: a[0] a[1]"},
		"only the order differs": {
			edit(rules, `"a":[{"port":53,"via":"udp"},{"port":22,"via":"tcp"}]`), "suspect list-order provider: a",
		},
		"a stranger takes a place": {edit(`"a":["B","a"]`, `"a":["A","c"]`), "real config-edit config: a[0] a[1]"},
	}.check(t)
}
