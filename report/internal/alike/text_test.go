package alike

var _ = given(LetterCase, samples{
	noise: []pair{
		texts("TCP", "tcp"), texts("Example.COM.", "example.com"), values(`{"a":["É"]}`, `{"a":["é"]}`),
		texts(`{"a":"X"}`, `{ "a":"x"}`),
	},
	real: []pair{
		texts("tcp", "udp"), texts("500m", "500M"), values(`{"Env":"a"}`, `{"env":"a"}`),
	},
})

var _ = given(Whitespace, samples{
	noise: []pair{
		texts("a\n", "a"), texts(" a", "a\t"), texts("a\r\nb", "a\nb"), texts(" ", ""),
	},
	real: []pair{
		texts("if x:\n  a()\n  b()", "if x:\n  a()\nb()"), texts("a b", "ab"), texts("a b", "a  b"),
	},
})
