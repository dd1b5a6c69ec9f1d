// Command dist builds the release archives and their checksums into dist/. Run it from the
// repository's root. It is Go so that a release needs no tar, zip or sha256sum program.
package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const (
	outputDir   = "dist"
	mainPackage = "./cmd/tftrace"
)

// target is the platform of one archive.
type target struct{ system, arch string }

func (t target) goCommand(args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch)
	command.Stderr = os.Stderr
	return command
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./tools/dist VERSION")
	}
	if err := release(os.Args[1]); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(version string) error {
	manual, err := readManual()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(outputDir); err != nil {
		return err
	}
	if err := os.Mkdir(outputDir, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, archive, err := buildArchive(version, target{system, arch}, manual)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, arch, err)
			}
			if err := publish(name, archive); err != nil {
				return err
			}
			fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		}
	}
	return publish("tftrace_"+version+"_checksums.txt", checksums.Bytes())
}

// readManual returns the README and the changelog, with the pages that they link to.
func readManual() ([]file, error) {
	pages, err := filepath.Glob("docs/*.*")
	if err != nil {
		return nil, err
	}
	var manual []file
	for _, path := range append([]string{"README.md", "CHANGELOG.md"}, pages...) {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		manual = append(manual, file{filepath.ToSlash(path), 0o644, content})
	}
	return manual, nil
}

func buildArchive(version string, target target, manual []file) (name string, archive []byte, err error) {
	program, suffix, pack := "tftrace", ".tar.gz", packTarGz
	if target.system == "windows" {
		program, suffix, pack = "tftrace.exe", ".zip", packZip
	}
	binary, err := compile(version, target)
	if err != nil {
		return "", nil, err
	}
	licenses, err := readLicenses(target)
	if err != nil {
		return "", nil, err
	}
	archive, err = pack(slices.Concat([]file{{program, 0o755, binary}}, manual, licenses))
	return fmt.Sprintf("tftrace_%s_%s_%s%s", version, target.system, target.arch, suffix), archive, err
}

func compile(version string, target target) ([]byte, error) {
	path := filepath.Join(outputDir, "binary")
	build := target.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", path,
		mainPackage)
	if err := build.Run(); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return binary, os.Remove(path)
}

func publish(name string, content []byte) error {
	path := filepath.Join(outputDir, name)
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644)
}
