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
	answer, _, _ := strings.Cut(table.String(), "\n\n")
	fmt.Println(answer)
	// Output:
	// 3 changes: 2 spurious, 1 real.
	// hashicorp/random 3.1.0 → 3.4.2 causes 2 spurious changes.
}
