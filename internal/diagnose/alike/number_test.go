package alike

var _ = given(NumberFormat, samples{
	noise: []pair{
		texts("0", "0.0"), texts("1.1", "1.10"), texts("1e3", "1000"),
	},
	real: []pair{
		texts("1.1", "1.11"), texts("1.1", "1.1.0"), texts("9007199254740992", "9007199254740993"), values(`1`, `1024`),
		texts("1", "1048576"),
	},
})

var _ = given(NumberAsString, samples{
	noise: []pair{
		values(`1`, `"1"`), values(`"true"`, `true`), values(`"1.0"`, `1`), values(`"null"`, `"0"`), values(`0`, `"null"`),
		values(`"null"`, `null`), values(`"null"`, `""`),
	},
	real: []pair{
		values(`1`, `"2"`), values(`true`, `"false"`), values(`true`, `1`), values(`"null"`, `"600"`), values(`"0"`, `null`),
		values(`"0"`, `""`),
	},
})
