package alike

const sshKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5"

var _ = given(KeyComment, samples{
	noise: []pair{texts(sshKey, sshKey+" deploy@build\n"), texts(sshKey+" made by the API", sshKey)},
	real: []pair{
		texts(sshKey+" a", sshKey+" b"), texts(sshKey, sshKey+"AAAA a"), texts(sshKey, sshKey+" a\n"+sshKey+"B b"),
		texts(sshKey, "no-pty "+sshKey), texts("ssh-add key", "ssh-add key -t 60"),
	},
})
