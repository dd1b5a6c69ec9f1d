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

var _ = given(TrailingSlash, samples{
	noise: []pair{
		texts("https://a.example/", "https://a.example"), texts("http://a.example/b", "http://a.example/b/"),
		under("mount", "kv/", "kv"), under("issuer_url", "oidc.example/", "oidc.example"),
	},
	real: []pair{
		texts("https://a.example/b/", "https://a.example"), texts("https://a.example//", "https://a.example/"),
		texts("https://a.example/?to=/", "https://a.example/?to="), texts("arn:aws:s3:::logs/", "arn:aws:s3:::logs"),
		under("path", "/", ""), under("path_prefix", "logs/", "logs"), texts("logs/", "logs"),
	},
})

var _ = given(HostMask, samples{
	noise: []pair{
		texts("203.0.113.64/32", "203.0.113.64"), texts("2001:db8::1", "2001:db8::1/128"),
		texts(`{"ip":"10.0.0.1/32"}`, `{"ip":"10.0.0.1"}`),
	},
	real: []pair{
		texts("203.0.113.64/26", "203.0.113.64"), texts("203.0.113.64/32", "203.0.113.65"),
		texts("2001:db8::/32", "2001:db8::"), texts("10.0.0.0/32", "10.0.0.0/24"), texts("0.0.0.0/32", "0.0.0.0"),
		texts("1/32", "1"),
	},
})

var _ = given(IPv6, samples{
	noise: []pair{
		texts("2001:db8::a:10", "2001:0DB8:0000:0000:0000:0000:000a:0010"), texts("2001:db8:0:0::/64", "2001:db8::/64"),
		texts("::0/0", "::/0"),
	},
	real: []pair{
		texts("2001:db8::a:10", "2001:db8:a::10"), texts("2001:db8:0::/64", "2001:db8::/48"),
		texts("2001:db8::10", "2001:db8::1"), texts("::ffff:10.0.0.1", "10.0.0.1"), texts("::/0", "0.0.0.0/0"),
		texts("fe80::1%eth0", "fe80:0::1%eth1"),
	},
})
