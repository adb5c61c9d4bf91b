package report

import (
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
		m.block("## %s", s.Title)
		m.block("%s", s.Question)
		m.block("**%s**", s.Answer)
		for _, warning := range s.Warnings {
			m.block("> %s", warning)
		}
		m.block("%s", strings.Join(s.Setup, " "))
		for _, t := range s.Tables() {
			m.table(t)
		}
		m.WriteString("\n")
		for _, f := range s.Findings {
			m.WriteString(strings.TrimSpace("- "+escape(f.Text)+" "+code(f.Command)) + "\n")
		}
		for _, sentence := range slices.Concat(s.Checked, s.Caveats) {
			m.WriteString("- " + escape(sentence) + "\n")
		}
		fmt.Fprintf(&m.Builder, "\nMade by zonesim %s with %s\n", escape(o.Version), code(s.Command))
	}
	_, err := io.WriteString(w, m.String())
	return err
}

type markdown struct{ strings.Builder }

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
			m.WriteString(" " + strings.Join(strings.Fields(escape(c.Text)+" "+c.Bounds+" "+verdict), " ") + " |")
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
