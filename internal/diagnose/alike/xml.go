package alike

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// XMLFormat is one XML document in two texts.
const XMLFormat Kind = "xml-formatting"

var xmlFormat = Normalisation{
	Kind:          XMLFormat,
	Title:         "same XML, written another way",
	FalsePositive: "an edit of a file whose very bytes matter",
	Advice:        writeAsStored,
	wording:       "XML formatting",
}

// sameXML skips indentation, the order and quoting of attributes, entities, comments and the declaration.
// The order of elements counts, as it does to most readers of XML.
func sameXML(a, b string) bool {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	if !strings.HasPrefix(a, "<") || !strings.HasPrefix(b, "<") {
		return false
	}
	first, ok := canonicalXML(a)
	if !ok {
		return false
	}
	second, ok := canonicalXML(b)
	return ok && first == second
}

// canonicalXML writes a text in a form that two formats of it share.
func canonicalXML(text string) (string, bool) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// Terraform's strings are UTF-8, whatever the declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	writer := xmlWriter{keepsSpace: strings.Contains(text, "xml:space")}
	for {
		// Raw names keep their prefixes. A resolved one would repeat its whole namespace.
		token, err := decoder.RawToken()
		if err != nil {
			writer.endText(false)
			return writer.String(), errors.Is(err, io.EOF) && writer.hasElement && writer.depth == 0
		}
		writer.add(token)
	}
}

type xmlWriter struct {
	strings.Builder
	keepsSpace bool
	hasElement bool
	depth      int
	// text is what has come since the last tag, and afterStart says whether that tag opened an element.
	text       []byte
	afterStart bool
}

func (w *xmlWriter) add(token xml.Token) {
	switch token := token.(type) {
	case xml.CharData:
		w.text = append(w.text, token...)
	case xml.StartElement:
		w.endText(false)
		slices.SortStableFunc(token.Attr, func(a, b xml.Attr) int {
			return cmp.Or(cmp.Compare(a.Name.Space, b.Name.Space), cmp.Compare(a.Name.Local, b.Name.Local))
		})
		fmt.Fprintf(w, "<%q", token.Name)
		for _, attribute := range token.Attr {
			fmt.Fprintf(w, " %q=%q", attribute.Name, attribute.Value)
		}
		w.depth++
		w.afterStart = true
		w.hasElement = true
	case xml.EndElement:
		w.endText(w.afterStart)
		fmt.Fprintf(w, ">%q", token.Name)
		w.depth--
		w.afterStart = false
	case xml.ProcInst:
		if token.Target != "xml" {
			fmt.Fprintf(w, "?%q%q", token.Target, token.Inst)
		}
	case xml.Directive:
		fmt.Fprintf(w, "!%q", []byte(token))
	}
}

// endText writes the text before a tag. wholeContent says that it is all that an element holds.
func (w *xmlWriter) endText(wholeContent bool) {
	text := string(w.text)
	w.text = w.text[:0]
	inner := strings.Trim(text, " \t\r\n")
	switch {
	case w.keepsSpace:
	case wholeContent && strings.HasPrefix(text, "\n"):
		// The content stands on lines of its own.
		text = inner
	case !wholeContent && inner == "":
		text = ""
	}
	if text != "" {
		fmt.Fprintf(w, "=%q", text)
	}
}
