package table

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/tftrace/tftrace/internal/text"
)

const (
	columnGap = "  "
	// mostCellLines keeps a script or a certificate from filling the screen.
	mostCellLines = 20
)

// grid adds rows in columns. The widest columns give way until the whole fits, and their cells wrap.
func (p *page) grid(rows [][]span) error {
	widths := p.columnWidths(rows)
	var out strings.Builder
	bare := tw.Rendition{
		Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
	}
	grid := tablewriter.NewTable(&out, tablewriter.WithRenderer(renderer.NewBlueprint(bare)),
		tablewriter.WithPadding(tw.Padding{Right: columnGap, Overwrite: true}), tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithTrimSpace(tw.Off))
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = p.cell(cell, widths[i])
		}
		if err := grid.Append(cells); err != nil {
			return err
		}
	}
	if err := grid.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(out.String()) {
		p.lines = append(p.lines, strings.TrimRight(line, " \n"))
	}
	return nil
}

func (p *page) columnWidths(rows [][]span) []int {
	widths := p.naturalWidths(rows)
	for total := totalWidth(widths); total > p.Width; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

// naturalWidths are those at which no cell wraps, but for one that is wider than the screen.
func (p *page) naturalWidths(rows [][]span) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], text.Width(text.Clip(text.Escape(cell.text), p.Width)))
		}
	}
	return widths
}

func totalWidth(widths []int) int {
	total := len(columnGap) * (len(widths) - 1)
	for _, width := range widths {
		total += width
	}
	return total
}

func (p *page) cell(cell span, width int) string {
	lines := text.Break(text.Clip(text.Escape(cell.text), width*mostCellLines), width)
	for i, line := range lines {
		lines[i] = p.paint(span{cell.style, line})
	}
	return strings.Join(lines, "\n")
}
