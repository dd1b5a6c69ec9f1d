package report_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func Example() {
	const path = "../fixtures/demo/trace.log"
	file, err := os.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	runs, err := parser.Parse(parser.Options{}, parser.Log{Reader: file, Path: path})
	if err != nil {
		log.Fatal(err)
	}
	built, err := report.Build(runs, report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var table strings.Builder
	if err := built.WriteTable(&table); err != nil {
		log.Fatal(err)
	}
	lines := strings.Split(table.String(), "\n")
	fmt.Println(lines[0])
	fmt.Println(lines[2])
	// Output:
	// 3 changes: 2 spurious, 1 real.
	// 1. Null against empty                   spurious  hashicorp/random 3.1.0 → 3.4.2
}

// demo parses a log of two plans, before and after an upgrade of a provider.
func demo() []parser.Run {
	file, err := os.Open("../fixtures/demo/trace.log")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	runs, err := parser.Parse(parser.Options{}, parser.Log{Reader: file, Path: file.Name()})
	if err != nil {
		log.Fatal(err)
	}
	return runs
}

func ExampleReport_Findings() {
	built, err := report.Build(demo(), report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range built.Findings() {
		fmt.Println(finding.Address, "is", finding.Verdict, "at", finding.Roots, "because of the", finding.Origin)
	}
	// Output:
	// quirk_thing.server is real at [size] because of the config
	// random_password.db is spurious at [override_special] because of the provider
	// random_string.suffix is spurious at [override_special] because of the provider
}

func ExampleReport_Count() {
	built, err := report.Build(demo(), report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// An incomplete report may lack changes, so a gate must not pass it.
	fmt.Println("complete:", built.Complete(), "noise:", built.Count(report.Spurious, report.Suspect))
	// Output: complete: true noise: 2
}

func ExampleReport_Write() {
	built, err := report.Build(demo(), report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var table strings.Builder
	if err := built.Write(&table, report.Layout{Format: report.Table, Width: 50}); err != nil {
		log.Fatal(err)
	}
	answer, _, _ := strings.Cut(table.String(), "\n\n")
	fmt.Println(answer)
	// Output:
	// 3 changes: 2 spurious, 1 real.
}

func ExampleShow() {
	states, err := report.Show(demo(), "quirk_thing.server")
	if err != nil {
		log.Fatal(err)
	}
	var table strings.Builder
	if err := states.Write(&table, report.Layout{}); err != nil {
		log.Fatal(err)
	}
	heading, _, _ := strings.Cut(table.String(), "\n")
	fmt.Println(heading)
	// Output: quirk_thing.server: update, example.com/tftrace/quirk 1.0.0
}

func Example_secrets() {
	runs := demo()
	// Nothing in this log marks the value as a secret.
	secret := runs[0].Changes()[1].Prior.At(parser.Path{{Name: "bcrypt_hash"}}).Text()
	for _, run := range []parser.Run{runs[0], runs[0].WithSecrets(secret)} {
		states, err := report.ShowValues([]parser.Run{run}, "random_password.db")
		if err != nil {
			log.Fatal(err)
		}
		var written strings.Builder
		if err := states.Write(&written, report.Layout{Format: report.JSON}); err != nil {
			log.Fatal(err)
		}
		fmt.Println("printed:", strings.Contains(written.String(), secret))
	}
	// Output:
	// printed: true
	// printed: false
}
