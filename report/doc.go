// Package report shows the results of a study as text, Markdown, CSV, JSON and
// an HTML page with charts, and keeps the folder that they are written to.
//
// Results first become an outline of tables and sentences, which the three
// formats for people then lay out. No statistic is computed here.
package report
