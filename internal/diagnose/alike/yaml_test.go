package alike

var _ = given(YAMLFormat, samples{
	noise: []pair{
		texts("a: 1\nb: [x]\n", "{b: ['x'], a: 1}"), texts("# why\na: 1\n", "a: 1 # one\n"),
		texts("a: &x [1]\nb: *x\n", `{"a":[1],"b":[1]}`), texts("a: 1\n---\nb: 2\n", "---\na:  1\n---\nb:  2\n---\n"),
		texts("a: !Ref x\nb: 1", "b: 1\na: !Ref 'x'"),
	},
	real: []pair{
		texts("a: 1\nb: 2\n", "{a: 1, b: 3}"), texts("a: 1\n---\nb: 2\n", "a: 1\n"), texts("a: 1\na: 2\n", "a: 2\n"),
		texts("a: !Ref x\nb: 1", "a: !Sub x\nb: 1"), texts("mode: 0644\nb: 1", "mode: 644\nb: 1"),
		texts("a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"), texts("#!/bin/sh\nrun: x", "#!/bin/bash\nrun: x"),
		texts("#cloud-config\na: 1", "a: 1"), texts("start\nstop", "start stop"),
		texts("# one\necho step: a", "# two\necho step: a"), texts("Note: see #1", "Note: see #2"),
		texts("# one\n# two", "# three\n# four"),
	},
})
