package alike

var _ = given(ServerAdded, samples{
	noise: []pair{
		texts(`{"a":1,"b":true}`, `{"a":1}`), texts(`[{"a":1,"z":1},{"b":1,"y":1}]`, `[{"b":1},{"a":1}]`),
		texts("a: 1\nb: {}\n", "a: 1\n"),
	},
	real: []pair{
		texts(`{"a":1}`, `{"a":1,"b":true}`), texts(`{"a":1,"b":1}`, `{"a":2}`), texts(`{"a":[1,2]}`, `{"a":[1]}`),
		values(`{"a":1,"b":1}`, `{"a":1}`),
	},
})

var _ = given(ZerosDropped, samples{
	noise: []pair{texts(`{"a":1}`, `{"a":1,"b":false,"c":0}`), texts(`[{"a":{"k":1}}]`, `[{"a":{"k":1,"l":0}}]`)},
	real: []pair{
		texts(`{"a":1}`, `{"a":1,"b":false,"c":1}`), texts(`{"b":true}`, `{"b":false}`),
		values(`{"a":1}`, `{"a":1,"b":0}`),
	},
})
