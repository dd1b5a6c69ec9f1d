package parser_test

import (
	"fmt"
	"log"
	"os"

	"github.com/tftrace/tftrace/parser"
)

func ExampleParse() {
	const path = "../fixtures/demo/trace.log"
	file, err := os.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	// With the path, Parse finds the lock file and the dump files beside the log.
	runs, err := parser.Parse(parser.Options{}, parser.Log{Reader: file, Path: path})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("plans:", len(runs), "complete:", runs[0].Complete())
	// Output: plans: 1 complete: true
}

// demo parses a log of two plans, before and after an upgrade of a provider, and returns the later one.
func demo() parser.Run {
	file, err := os.Open("../fixtures/demo/trace.log")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	runs, err := parser.Parse(parser.Options{}, parser.Log{Reader: file, Path: file.Name()})
	if err != nil {
		log.Fatal(err)
	}
	return runs[0]
}

func ExampleRun_Providers() {
	run := demo()
	fmt.Println(run.Tool().Name, run.Tool().Version)
	for _, provider := range run.Providers() {
		fmt.Println(provider.Address, provider.Version)
	}
	// Output:
	// terraform 1.15.5
	// example.com/tftrace/quirk 1.0.0
	// registry.terraform.io/hashicorp/random 3.4.2
}

func ExampleRun_Changes() {
	for _, change := range demo().Changes() {
		fmt.Println(change.Action, change.Address, "by", change.Provider, change.ProviderVersion)
	}
	// Output:
	// update quirk_thing.server by example.com/tftrace/quirk 1.0.0
	// update random_password.db by registry.terraform.io/hashicorp/random 3.4.2
	// update random_string.suffix by registry.terraform.io/hashicorp/random 3.4.2
}

func ExampleValue_At() {
	// The states are not redacted, so print only what you know to be no secret.
	change := demo().Changes()[1]
	path := parser.Path{{Name: "override_special"}}
	prior, planned := change.Prior.At(path), change.Planned.At(path)
	fmt.Printf("%s.%s was %s, and will be the %s %q\n", change.Address, path, prior.Kind(), planned.Kind(), planned.Text())
	// Output: random_password.db.override_special was null, and will be the string ""
}

func ExampleValue_Keys() {
	config := demo().Changes()[0].Config
	for i, element := range config.Elements() {
		if element.Kind() == parser.KindNumber {
			fmt.Println(config.Keys()[i], "=", element.Text())
		}
	}
	// Output: size = 4
}
