package main

// version is what `go install` builds. The Makefile reads this line, and a release overrides it with -ldflags.
var version = "0.1.0"
