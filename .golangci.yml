version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable: [errorlint, misspell, revive, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    revive:
      rules:
        - name: exported
  exclusions:
    rules:
      # errcheck's own list cannot name a method of every type.
      - linters: [errcheck]
        text: 'Close` is not checked'

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
