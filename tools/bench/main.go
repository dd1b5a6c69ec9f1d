//go:build unix

// Command bench measures tftrace beside the programs that its targets name. Run it from the
// repository's root, after scripts/tools. Arguments select benchmarks by name: "large" selects every "large/...".
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	inputsOnly := flag.Bool("inputs", false, "record the inputs, print where they are, and measure nothing")
	flag.Parse()
	if err := run(flag.Args(), *inputsOnly); err != nil {
		log.Fatal(err)
	}
}

func run(names []string, inputsOnly bool) error {
	selected, err := selectBenchmarks(names)
	if err != nil {
		return err
	}
	tools, err := filepath.Abs(cmp.Or(os.Getenv("TFTRACE_TOOLS"), ".tools"))
	if err != nil {
		return err
	}
	space := workspace{tools: tools}
	if err := build(space.tftrace()); err != nil {
		return fmt.Errorf("building tftrace: %w", err)
	}
	var results []result
	for _, b := range selected {
		pair, err := b.prepare(space)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		if inputsOnly {
			fmt.Printf("%s: %s, in %s\n", b.name, pair.input, pair.subject.dir)
			continue
		}
		log.Printf("measuring %s", b.name)
		measured, err := compare(space, b, pair)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		results = append(results, measured)
	}
	if inputsOnly {
		return nil
	}
	fmt.Printf("%s/%s, %d CPUs, %s. CPU is user plus system time, the least of several runs.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Printf("The logs are real plans by Terraform %s. Those of many instances use the quirk providers, "+
		"and a state scaled up from a small apply.\n\n", terraformVersion)
	return printTable(os.Stdout, results)
}

func selectBenchmarks(names []string) ([]benchmark, error) {
	if len(names) == 0 {
		return benchmarks, nil
	}
	var known []string
	for _, b := range benchmarks {
		known = append(known, b.name)
	}
	var selected []benchmark
	for _, name := range names {
		before := len(selected)
		for _, b := range benchmarks {
			if b.name == name || strings.HasPrefix(b.name, name+"/") {
				selected = append(selected, b)
			}
		}
		if len(selected) == before {
			return nil, fmt.Errorf("no benchmark is named %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return selected, nil
}

func build(binary string) error {
	cmd := exec.Command("go", "build", "-o", binary, "./cmd/tftrace")
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
