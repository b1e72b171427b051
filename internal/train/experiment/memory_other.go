//go:build !unix

package experiment

// PeakMemory is not measured on this system.
func PeakMemory() int { return 0 }
