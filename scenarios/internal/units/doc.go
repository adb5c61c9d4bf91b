// Package units reads and writes times, numbers, percentages and time zones.
package units
