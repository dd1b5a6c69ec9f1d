package diagnose

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes that lie in a file which the configuration reads.
const (
	FileHash Cause = "file-hash"
	LineEnds Cause = "line-endings"
)

var fileHash = Rule{
	Cause: FileHash, Title: "the hash of a file changes",
	FalsePositive: "an API that answers with a hash of its own",
	Advice: Advice{
		Text: "If the content did not change, make the build reproducible (times, file modes, order), " +
			"or hash the source files instead.",
		NoEdit: true,
	},
	matchAttribute: func(c change, d *Difference) Result {
		if !areDigests(d) || !c.inputMayHaveMoved(d) {
			return noMatch
		}
		// Where the file is the verdict's cause, the API's own hash is the other explanation.
		alreadySaid := c.untouched && d.Cause == FileHash && !c.isTrigger(d)
		mayBeDrift := d.refreshed == evidence.Unknown && d.edited == evidence.Unknown && !c.isTrigger(d)
		call, hashesFile := fileHashCall(c.derivation(d))
		byName := namesHash(d.Path) && d.edited == evidence.No
		if alreadySaid || mayBeDrift || (!hashesFile && !byName) {
			return noMatch
		}
		isProved := d.edited == evidence.Yes || d.cameWithEdit
		if !hashesFile {
			return realChange("The configuration gives another hash, as it does for an archive that is built anew.")
		}
		return realChange("`" + call.Function + "()` gives another hash, so a file has other bytes than at the " +
			"last apply.").provedIf(isProved).sharing(call)
	},
}

// ownHash replaces the advice to write the state's value, which would hide every later change of the file.
var ownHash = variant{
	Title: "the API keeps a hash of its own",
	Advice: Advice{
		Text: "Pass the hash in an argument that the provider does not read back, in place of `{path}`: " +
			"see the resource's documentation.",
		Report: true, Ignore: true,
	},
	Remedy: Remedy{Patch: IgnoreOnly},
}

func (j Result) unlessHash(d *Difference) Result {
	if namesHash(d.Path) && digest.MatchString(d.Planned.Text) {
		return j.as(&ownHash)
	}
	return j
}

// digest matches MD5, SHA-1, SHA-256 and SHA-512 in hexadecimal, and the last two in base64.
var digest = regexp.MustCompile(`^(?:[0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128}|` +
	`[A-Za-z0-9+/]{43}=|[A-Za-z0-9+/]{86}==)$`)

func areDigests(d *Difference) bool {
	const shortest = 2 * md5.Size
	return min(len(d.Prior.Text), len(d.Planned.Text)) >= shortest && digest.MatchString(d.Prior.Text) &&
		digest.MatchString(d.Planned.Text)
}

var hashName = regexp.MustCompile(`(?i)hash|md5|sha(?:1|256|512)|etag|checksum`)

func namesHash(path value.Path) bool { return hashName.MatchString(path[len(path)-1].Name) }

// fileHashCall finds filemd5() and its like, or md5() and its like around a file's text.
func fileHashCall(derivation config.Derivation) (config.Call, bool) {
	hashes := []string{"md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"}
	if _, readsFile := derivation.First("file", "filebase64", "templatefile"); readsFile {
		if call, found := derivation.First(hashes...); found {
			return call, true
		}
	}
	for i := range hashes {
		hashes[i] = "file" + hashes[i]
	}
	return derivation.First(hashes...)
}

const convertToLF = "Convert the files to LF, and keep them so with `* text=auto eol=lf` in `.gitattributes`."

var lineEnds = Rule{
	Cause: LineEnds, Title: "this checkout has CRLF line endings",
	FalsePositive: "a change of line endings that was meant",
	Advice: Advice{
		Text: convertToLF,
	},
	Remedy: Remedy{Patch: WriteEquivalent, Confirm: ByAdvice},
	matchAttribute: func(c change, d *Difference) Result {
		differ, plansCRLF := differInLineEnds(d)
		if !differ {
			differ, plansCRLF = c.hashesOtherLineEnds(d)
		}
		j := Result{Verdict: Suspect, Origin: ByConfig, Why: "The configuration gives CRLF where the state has LF."}
		switch {
		case !differ || (!plansCRLF && (d.refreshed == evidence.Yes || d.recurring)):
			// CRLF that a refresh or an apply brought is the API's.
			return noMatch
		case !plansCRLF:
			j.Why, j.variant = "The state has CRLF where the configuration gives LF.", &appliedWithCRLF
		case d.Equivalence.Kind == "":
			// Writing the state's hash would hide every later change of the file.
			j.variant = &variant{Advice: Advice{Text: convertToLF}, Remedy: Remedy{Confirm: ByAdvice}}
		}
		j.Shared = &SharedCause{Key: j.Why}
		return j
	},
}

var appliedWithCRLF = variant{
	Title: "the last apply had CRLF line endings",
	Advice: Advice{
		Text:    "Put `* text=auto eol=lf` in `.gitattributes`, so that every checkout has LF.",
		OrApply: "Then apply once.", NoEdit: true,
	},
	Remedy: Remedy{Confirm: ByAdvice},
}

// differInLineEnds reports whether two texts, plain or in base64, differ in nothing but CRLF against LF.
func differInLineEnds(d *Difference) (differ, plansCRLF bool) {
	if !slices.Contains(d.Equivalence.Kinds, alike.Whitespace) {
		return false, false
	}
	prior, planned := decoded(d.Prior.Text), decoded(d.Planned.Text)
	withLF := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
	return prior != planned && withLF(prior) == withLF(planned), len(planned) > len(prior)
}

// decoded returns what base64 holds, or else the text itself.
func decoded(text string) string {
	if raw, err := base64.StdEncoding.DecodeString(text); err == nil && !strings.Contains(text, "\n") {
		return string(raw)
	}
	return text
}

// hashesOtherLineEnds reports whether the state holds the hash that the one file behind a value has with the other
// kind of line ending.
func (c change) hashesOtherLineEnds(d *Difference) (differ, plansCRLF bool) {
	if !areDigests(d) {
		return false, false
	}
	files := c.derivation(d).Files
	if len(files) != 1 {
		return false, false
	}
	other, known := c.otherCheckouts[files[0]]
	if !known {
		content, hasCRLF := c.configuration().WithOtherLineEnds(files[0])
		other = otherCheckout{digestsOf(content), hasCRLF}
		c.otherCheckouts[files[0]] = other
	}
	return slices.Contains(other.digests, d.Prior.Text), other.thisHasCRLF
}

// otherCheckout is a file with the other kind of line ending.
type otherCheckout struct {
	digests     []string
	thisHasCRLF bool
}

// digestsOf returns what each of Terraform's hash functions gives.
func digestsOf(content []byte) []string {
	if len(content) == 0 {
		return nil
	}
	var texts []string
	a, b, c, d := md5.Sum(content), sha1.Sum(content), sha256.Sum256(content), sha512.Sum512(content)
	for _, sum := range [][]byte{a[:], b[:], c[:], d[:]} {
		texts = append(texts, hex.EncodeToString(sum), base64.StdEncoding.EncodeToString(sum))
	}
	return texts
}
