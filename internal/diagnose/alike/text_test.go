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

var _ = given(Quotes, samples{
	noise: []pair{
		texts(`"v=spf1 -all"`, "v=spf1 -all"), texts("public", "'public'"), texts(`"p=MIIB" "IjAN"`, "p=MIIBIjAN"),
		texts(`"ab" "c"`, `"a" "bc"`), texts(`"say \"hi\""`, `say "hi"`), texts(`"24h"`, "86400"),
	},
	real: []pair{
		texts(`"v=spf1 -all"`, "v=spf1 ~all"), texts(`"a" or "b"`, `a" or "b`), texts(`"a" "b"`, "a b"),
		texts("'$HOME'", `"$HOME"`), texts(`"a`, "a"), texts(`" a"`, "a"), texts(`""`, ""), texts("'a', 'b'", "a', 'b"),
	},
})
