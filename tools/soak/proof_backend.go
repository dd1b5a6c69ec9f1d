package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
)

// A backend keeps a project's state in a file. Terraform reads the file itself, or gets it from a server on loopback.
// The second matters because Terraform logs no lineage or serial for the http backend.
type backend struct {
	file   string
	server *httptest.Server
}

func (b *backend) serve() {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /state", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, b.file) })
	routes.HandleFunc("POST /state", func(w http.ResponseWriter, r *http.Request) {
		state, err := io.ReadAll(r.Body)
		if err == nil {
			err = b.write(state)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	b.server = httptest.NewServer(routes)
}

func (b *backend) close() {
	if b.server != nil {
		b.server.Close()
	}
}

func (b *backend) block() string {
	if b.server == nil {
		return fmt.Sprintf(`backend "local" { path = %q }`, b.file)
	}
	return fmt.Sprintf(`backend "http" { address = "%s/state" }`, b.server.URL)
}

func (b *backend) String() string {
	if b.server == nil {
		return "local backend"
	}
	return "http backend"
}

func (b *backend) read() ([]byte, error) { return os.ReadFile(b.file) }

func (b *backend) write(state []byte) error { return os.WriteFile(b.file, state, 0o600) }

// forget makes the next apply start a state of another lineage.
func (b *backend) forget() error {
	if err := os.Remove(b.file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
