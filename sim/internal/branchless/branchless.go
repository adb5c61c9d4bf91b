// Package branchless counts conditions that no processor could predict.
package branchless

// OneIf returns 1 if b is true and 0 if not.
func OneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
