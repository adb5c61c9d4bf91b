// Package narrate puts a scenario, and the log of one run, into words.
package narrate
