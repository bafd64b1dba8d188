// Package release says which build of Wirefit is running.
package release

import (
	"cmp"
	"regexp"
	"runtime/debug"
)

// The linker sets these for an archive; see package dist.
var version, commit string

// Version is the version of this module, or "(devel)" if the build recorded none.
func Version() string { return cmp.Or(version, built().Main.Version, "(devel)") }

// pseudoVersion is what go install makes of a commit without a tag.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`)

// Commit is the hash of the sources' commit, or empty if the build recorded none.
func Commit() string {
	if commit != "" {
		return commit
	}
	for _, setting := range built().Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	if match := pseudoVersion.FindStringSubmatch(Version()); match != nil {
		return match[1]
	}
	return ""
}

func built() *debug.BuildInfo {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(info, new(debug.BuildInfo))
}
