package alike

var _ = given(Order, samples{
	noise: []pair{
		values(`[1,2,2]`, `[2,1,2]`), values(`["a","A"]`, `["A","a"]`), values(`["B","a"]`, `["A","b"]`),
		texts(`["a","b"]`, `["b","a"]`),
	},
	real: []pair{
		values(`[1,1,2]`, `[1,2,2]`), values(`[1,2]`, `[2,1,1]`), texts("a,b", "b,a"),
	},
})
