package document

// ReportUpstream is the sentence of advice that asks for a bug report. The bug report itself leaves it out.
const ReportUpstream = " Report it upstream: `--format markdown` writes the issue."
