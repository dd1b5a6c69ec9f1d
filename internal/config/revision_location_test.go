package config

import (
	"path/filepath"
	"testing"
)

func TestRewriteHidesTheCopysLocation(t *testing.T) {
	location := Location{Root: "/copy", Dir: "/copy/real", UsersDir: "/seen", UsersCwd: "/cwd"}
	const cwd = `replace(path.cwd, "/^.+$/", "/cwd")`
	for _, test := range []struct{ name, written, want string }{
		{"a.tf", `a = md5(abspath(path.root))`, `a = md5(replace(replace(abspath(path.root), "/copy/real", "/seen"), "/copy", ""))`},
		{"a.tf", `a = file(path.cwd)`, `a = file(replace(` + cwd + `, "/^[\\/\\\\]/", "/copy/"))`},
		{"a.tf", `a = "${path.cwd}/x" # path.cwd`, `a = "${` + cwd + `}/x" # path.cwd`},
		{"a.tf.json", `{"a": "${path.cwd}"}`, `{"a": "${replace(path.cwd, \"/^.+$/\", \"/cwd\")}"}`},
		{"a.tf", `a = [file("${path.module}/x"), file("x"), "path.cwd"]`, ""},
		{"a.tf", `a = path.cwd broken`, ""},
	} {
		dir := files{test.name: test.written}.write(t)
		if got := string(location.Rewrite([]string{dir}, false)[filepath.Join(dir, test.name)]); got != test.want {
			t.Errorf("%s became %s", test.written, got)
		}
	}
}
