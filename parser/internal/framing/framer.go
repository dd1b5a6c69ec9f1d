package framing

import "bytes"

// framer turns physical lines into Lines.
type framer struct {
	visit func(*Line)
	line  Line
	// prefix is that of the latest record, once started is set.
	prefix  Prefix
	started bool
	// wrapped is set when that record lay within a line of Terragrunt's.
	wrapped bool

	// pipes holds back the lines that Terragrunt may have cut; pipeOrder has them as they first came.
	pipes     map[pipe]*pipeState
	pipeOrder []*pipeState
	// broken is the start of one of Terragrunt's JSON records that another was written into, and
	// jsonPrefix is what stands before those records.
	broken     []byte
	jsonPrefix Prefix

	header header
	joiner joiner
}

// frame passes on one physical line. It tries the cheap readings first, since nearly every line of a log is a plain
// record.
func (f *framer) frame(text []byte) {
	f.line = Line{prefix: &f.prefix}
	if f.header.read(&f.line, text) && !coloured(f.line.Head) {
		if f.pipes != nil {
			f.releaseBeforeLine()
		}
		f.learnPrefix(nil)
		f.visit(&f.line)
		return
	}
	// Most lines of a CI log have the prefix of the one before, but for its digits.
	if !f.wrapped && f.prefix.leads(text) && f.header.read(&f.line, text[len(f.prefix):]) && !coloured(f.line.Head) {
		f.visit(&f.line)
		return
	}
	if f.joinJSON(text) {
		return
	}
	text = stripColour(text)
	if !f.unwrapTerragrunt(text) {
		f.line = Line{prefix: &f.prefix}
		f.emit(text)
	}
}

// releaseBeforeLine keeps the order of a log in which Terraform's own records follow Terragrunt's.
func (f *framer) releaseBeforeLine() {
	line := f.line
	f.releaseAll()
	f.line = line
}

// end passes on what still waits at the end of the log.
func (f *framer) end() {
	f.dropBroken()
	f.releaseAll()
}

// emit finds the record in a line that may have a prefix.
func (f *framer) emit(text []byte) {
	f.line.Head = text
	if f.indented(text) {
		f.visit(&f.line)
		return
	}
	if start := findRecord(text); start >= 0 && !f.quoted(text[:start]) {
		f.line.readRecord(text[start:])
		f.learnPrefix(text[:start])
	}
	f.visit(&f.line)
}

// learnPrefix notes what stood before the record that was just read.
func (f *framer) learnPrefix(before []byte) {
	f.prefix = append(f.prefix[:0], before...)
	f.started = true
	f.wrapped = f.line.Terragrunt
}

// quoted reports whether a header is indented beyond the log's own prefix. It then lies within a
// value, of a provider's field or of the plan text, and must not pass for a record.
func (f *framer) quoted(before []byte) bool {
	rest, fits := f.prefix.Strip(before)
	return f.started && fits && bytes.HasPrefix(rest, []byte("  "))
}

// indented is a quick test that all of a line is quoted, for a log without a prefix.
func (f *framer) indented(line []byte) bool {
	return f.started && len(f.prefix) == 0 && len(line) > 1 && line[0] == ' ' && line[1] == ' '
}
