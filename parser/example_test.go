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
