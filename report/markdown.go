package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/outline"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const (
	markdownMark = "<!-- zonesim summary -->\n"
	pageRows     = 200
)

// Markdown writes results to paste into a pull request or a wiki.
func Markdown(w io.Writer, results *study.Results) error { return writeMarkdown(w, shareable(results)) }

func writeMarkdown(w io.Writer, results *study.Results) error {
	o, m := outline.New(results, pageRows), &markdown{}
	m.WriteString(markdownMark)
	if o.Overview != nil {
		m.block("**%s**", o.Summary)
		m.table(o.Overview)
	}
	for _, s := range o.Sections {
		m.section(s)
	}
	fmt.Fprintf(&m.Builder, "\nMade by zonesim %s with %s\n", escape(o.Version), code(o.Command))
	m.WriteString(seal(m.String()))
	_, err := io.WriteString(w, m.String())
	return err
}

type markdown struct{ strings.Builder }

const sealMark = "<!-- sha256 "

// seal returns the line that ends a summary, by which an edit of it shows.
func seal(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s%x -->\n", sealMark, sum[:8])
}

func isUnedited(summary string) bool {
	at := max(0, strings.LastIndex(summary, sealMark))
	return summary[at:] == seal(summary[:at])
}

func (m *markdown) section(s *outline.Section) {
	m.block("## %s", s.Title)
	m.block("%s", s.Question)
	m.WriteString("\n" + strings.TrimSpace("**"+escape(s.Choice)+"** "+escape(s.Why+" "+s.Limit)) + "\n")
	for _, warning := range s.Warnings {
		m.block("> %s", warning)
	}
	m.terms(s.Facts)
	for _, t := range s.Evidence {
		m.table(t)
	}
	m.terms(s.Designs)
	for _, alert := range slices.Concat(s.Alerts, s.Caveats) {
		m.block("%s", alert)
	}
	m.WriteString("\n<details><summary>Details</summary>\n")
	m.block("%s", strings.Join(s.Setup, " "))
	for _, t := range append(slices.Clip(s.Details), s.Assumptions) {
		if t != nil {
			m.table(t)
		}
	}
	m.WriteString("\n")
	for _, f := range s.Findings {
		m.WriteString(strings.TrimSpace("- "+escape(f.Text)+" "+code(f.Command)) + "\n")
	}
	m.WriteString("\n</details>\n")
}

func (m *markdown) terms(terms []outline.Term) {
	m.WriteString("\n")
	for _, t := range terms {
		m.WriteString("- **" + escape(t.Name) + ":** " + escape(t.Text) + "\n")
	}
}

func (m *markdown) block(format, text string) {
	text = escape(text)
	if text != "" {
		fmt.Fprintf(&m.Builder, "\n"+format+"\n", text)
	}
}

func (m *markdown) table(t *outline.Table) {
	m.WriteString("\n| " + escape(t.Title) + " |")
	for _, name := range t.Head[1:] {
		m.WriteString(" " + escape(name) + " |")
	}
	m.WriteString("\n|" + strings.Repeat("---|", len(t.Head)))
	for _, row := range t.Rows {
		m.WriteString("\n|")
		for _, c := range row {
			verdict := string(c.Verdict)
			if c.Good() || c.Bad() {
				verdict = "**" + verdict + "**"
			}
			m.WriteString(" " + strings.Join(strings.Fields(escape(c.Text)+" "+escape(c.Bounds)+" "+verdict), " ") + " |")
		}
	}
	m.WriteString("\n")
	m.block("%s", t.Note)
}

var (
	// markup matches what could start formatting, a link or a mention. An
	// underscore within a word cannot.
	markup      = regexp.MustCompile("[\\\\`*\\[\\]|#~$@]|\\b_+|_+\\b|://|(?i:www)\\.|^[-+=]+(?: |$)|^\\d+[.)] ")
	punctuation = regexp.MustCompile("[[:punct:]]")
	entities    = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	backticks   = regexp.MustCompile("`+")
)

// escape makes text read as itself.
func escape(text string) string {
	text = entities.Replace(strings.TrimSpace(scenarios.Printable(text)))
	return markup.ReplaceAllStringFunc(text, func(found string) string { return punctuation.ReplaceAllString(found, `\$0`) })
}

// code returns a code span, fenced by more backticks than it contains.
func code(text string) string {
	if text == "" {
		return ""
	}
	fence, pad := "`", ""
	for _, run := range backticks.FindAllString(text, -1) {
		fence, pad = max(fence, run+"`"), " "
	}
	return fence + pad + scenarios.Printable(text) + pad + fence
}
