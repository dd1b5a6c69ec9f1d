package alike

var _ = given(Base64, samples{
	noise: []pair{
		texts("IyEvYmluL3NoCmxzCg==", "#!/bin/sh\nls\n"), texts("#!/bin/sh\nls", "IyEvYmluL3NoCmxzCg=="),
		texts("IyEvYmlu\nL3NoCmxzCg", "IyEvYmluL3NoCmxzCg=="), texts("Pz8-Pz8_", "??>???"),
		texts("eyJhIjogMX0=", "eyJhIjoxfQ=="), {str("eyJhIjogMX0="), document(`{"a":1}`)},
		texts(`{"data":"YWRtaW4="}`, `{"data":"admin"}`),
	},
	real: []pair{
		texts("IyEvYmluL3NoCmxzCg==", "#!/bin/sh\nrm\n"), texts("YWRtaW4=", "Admin"), texts("eyJhIjogMX0=", "eyJhIjoyfQ=="),
		texts("IA==", ""), texts("abcd-efg", "abcd+efg"), texts("web1", "web2"),
	},
})
