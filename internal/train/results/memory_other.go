//go:build !unix

package results

// PeakMemory is not measured on this system.
func PeakMemory() int { return 0 }
