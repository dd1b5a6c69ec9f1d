package report_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```.*?^```$")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingText = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// proseOf returns a page without its blocks of code.
func proseOf(t *testing.T, page string) string {
	t.Helper()
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedBlock.ReplaceAllString(string(content), "")
}

// anchorsOf names a page's headings as GitHub does: "Limits of `--base`" is limits-of---base.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	t.Helper()
	for _, heading := range headingText.FindAllStringSubmatch(proseOf(t, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func docsPages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages (%v)", err)
	}
	return pages
}

func TestEveryLinkInTheDocsResolves(t *testing.T) {
	for _, page := range append(docsPages(t), "../README.md", "../CHANGELOG.md", "../fixtures/README.md") {
		for _, link := range linkTarget.FindAllStringSubmatch(proseOf(t, page), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, hasAnchor := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is missing", page, link[1])
			} else if hasAnchor && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s links to %s, which is no heading", page, link[1])
			}
		}
	}
}

func TestTheReadmeLinksToEveryPageOfTheDocs(t *testing.T) {
	readme := proseOf(t, "../README.md")
	for _, page := range docsPages(t) {
		if link := "(docs/" + filepath.Base(page) + ")"; !strings.Contains(readme, link) {
			t.Errorf("README.md has no link %s", link)
		}
	}
}

func TestTheDocsListEveryPackage(t *testing.T) {
	page, repository := proseOf(t, "../docs/architecture.md"), os.DirFS("..")
	check := func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		sources, err := fs.Glob(repository, dir+"/*.go")
		if len(sources) > 0 && !strings.Contains(page, "| `"+dir+"` |") {
			t.Errorf("docs/architecture.md has no row for %s", dir)
		}
		return err
	}
	for _, top := range []string{"cmd", "internal", "parser", "report"} {
		if err := fs.WalkDir(repository, top, check); err != nil {
			t.Fatal(err)
		}
	}
}
