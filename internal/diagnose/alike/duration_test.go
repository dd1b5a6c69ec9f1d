package alike

var _ = given(Duration, samples{
	noise: []pair{
		texts("86400", "24h"), texts("1h30m0s", "90m"), texts("1d", "24h"), texts("PT1H30M", "5400s"), texts("P1W", "P7D"),
		texts("0.5s", "500ms"), texts("5 minutes", "300"), values(`60`, `"1m"`),
	},
	real: []pair{
		texts("1m", "1ms"), texts("86400", "48h"), texts("P1M", "PT1M"), texts("P1M", "30d"), texts("1h", "1hx"),
		texts("P", "0s"),
	},
})
