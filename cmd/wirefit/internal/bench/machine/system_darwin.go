package machine

import "golang.org/x/sys/unix"

func systemModel() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	return name
}

func systemMemory() int64 {
	bytes, _ := unix.SysctlUint64("hw.memsize")
	return int64(bytes)
}
