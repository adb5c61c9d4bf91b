// Package outline words results as tables and sentences, whatever the format that
// lays them out. It computes no statistics.
package outline
