package provider

import (
	"cmp"
	"encoding/binary"
	"net"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// peerEnv returns the environment that the process at the other end was started with.
func peerEnv(conn *net.UnixConn) ([]string, error) {
	socket, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	var pid int
	var refusal error
	err = socket.Control(func(fd uintptr) {
		pid, refusal = unix.GetsockoptInt(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	})
	if err := cmp.Or(err, refusal); err != nil {
		return nil, err
	}
	arguments, err := unix.SysctlRaw("kern.procargs2", pid)
	return envAfterArguments(arguments), err
}

// envAfterArguments reads kern.procargs2: the count of arguments, the program's path, padding, the arguments,
// and the environment up to an empty string. Each string ends in a zero byte.
func envAfterArguments(data []byte) []string {
	const countSize = 4
	if len(data) < countSize {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(data))
	_, afterPath, _ := strings.Cut(string(data[countSize:]), "\x00")
	texts := strings.Split(strings.TrimLeft(afterPath, "\x00"), "\x00")
	env := texts[min(count, len(texts)):]
	if end := slices.Index(env, ""); end >= 0 {
		return env[:end]
	}
	return env
}
