// Package terminal lays out paragraphs, tables and commands, 100 columns wide.
package terminal
