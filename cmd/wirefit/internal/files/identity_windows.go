package files

import (
	"os"

	"golang.org/x/sys/windows"
)

// copyIdentity reports whether a rename would change nothing but the content of old. That
// is so if it has one name, and the owner and access list that fresh has inherited.
func copyIdentity(fresh, old *os.File) bool {
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(old.Fd()), &info); err != nil || info.NumberOfLinks > 1 {
		return false
	}
	return security(fresh) == security(old)
}

// security is empty on a file system that has no access lists.
func security(f *os.File) string {
	const parts = windows.OWNER_SECURITY_INFORMATION | windows.GROUP_SECURITY_INFORMATION | windows.DACL_SECURITY_INFORMATION
	descriptor, err := windows.GetNamedSecurityInfo(f.Name(), windows.SE_FILE_OBJECT, parts)
	if err != nil || descriptor == nil {
		return ""
	}
	return descriptor.String()
}
