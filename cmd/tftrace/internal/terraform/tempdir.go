package terraform

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// maxTempDir leaves room for our directory and a socket's name within the 104 bytes that macOS allows a socket's path.
const maxTempDir = 60

// MakeTempDir makes a private directory whose path is absolute, and short enough to hold a provider's socket.
func MakeTempDir() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if len(parent) > maxTempDir && runtime.GOOS != "windows" {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "tftrace")
	if err != nil {
		return "", fmt.Errorf("cannot make a temporary directory: %w", err)
	}
	return dir, nil
}
