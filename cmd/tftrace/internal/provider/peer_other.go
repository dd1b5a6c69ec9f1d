//go:build !linux && !darwin

package provider

import (
	"errors"
	"net"
)

// peerEnv fails here: the system has no documented way to read another process's environment.
func peerEnv(*net.UnixConn) ([]string, error) { return nil, errors.ErrUnsupported }
