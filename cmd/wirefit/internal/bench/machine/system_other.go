//go:build !darwin && !windows

package machine

// Linux has these in files, and other systems are not asked.

func systemModel() string { return "" }

func systemMemory() int64 { return 0 }
