package alike

import "github.com/tftrace/tftrace/internal/value"

var _ = given(Emptiness, samples{
	noise: []pair{
		values(`null`, `""`), values(`[]`, `null`), values(`null`, `{}`), values(`{"a":null,"b":1}`, `{"a":"","b":1}`),
	},
	real: []pair{
		values(`null`, `0`), values(`null`, `false`), values(`""`, `[]`), values(`{"a":""}`, `{}`), values(`[{}]`, `[]`),
		values(`[{}]`, `null`), values(`{"allow":[],"block":[{}]}`, `{"allow":[{}],"block":[]}`),
		values(`{"allow":null,"block":{}}`, `{"allow":{},"block":null}`),
		{parsed(`null`), formed(parsed(`{}`), value.Object)}, {parsed(`null`), partial(parsed(`[]`))},
		{value.Of(value.Missing), str("")},
	},
})
