package alike

var _ = given(TrailingDot, samples{
	noise: []pair{
		texts("www.example.com.", "www.example.com"), texts("10 mx.example.com", "10 mx.example.com."),
		texts("*.a.io.", "*.a.io"),
	},
	real: []pair{
		texts("All done.", "All done"), texts("cp a .", "cp a "), texts("a.io..", "a.io."), texts("a.io.", "b.io"),
	},
})
