package provider

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// peerEnv returns the environment that the process at the other end was started with.
func peerEnv(conn *net.UnixConn) ([]string, error) {
	socket, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	var peer *unix.Ucred
	var refusal error
	err = socket.Control(func(fd uintptr) {
		peer, refusal = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	if err := cmp.Or(err, refusal); err != nil {
		return nil, err
	}
	variables, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", peer.Pid))
	return strings.FieldsFunc(string(variables), func(r rune) bool { return r == 0 }), err
}
