//go:build !amd64 || purego

package mem

func prefetch(uintptr, int) {}
