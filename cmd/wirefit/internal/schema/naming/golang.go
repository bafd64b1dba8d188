// Package naming makes Go and Protobuf names from JSON keys, and checks the names that the user gives.
package naming

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"
	"unicode"

	"google.golang.org/protobuf/reflect/protoreflect"
)

var (
	word        = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\p{Lm}\p{Lt}\p{Nd}]+|\p{Lu}+`)
	initialisms = strings.Fields(`API ARN AWS CIDR CPU CSI CSS CSV DB DNS FS GCE GID GPU GRPC GUID HTML HTTP HTTPS ID IO IP IPv4 IPv6
		ISCSI JSON JWT NFS OS PDF PEM PID RPC SHA SKU SQL SSH SSL TCP TLS TTL UDP UI UID URI URL UTC UUID VM XML`)
)

// GeneratedMethods are those that easyjson and msgp add. A field cannot share a name with one.
var GeneratedMethods = []string{
	"MarshalJSON", "UnmarshalJSON", "MarshalEasyJSON", "UnmarshalEasyJSON",
	"MarshalMsg", "UnmarshalMsg", "EncodeMsg", "DecodeMsg", "Msgsize",
}

// FitsTag reports whether a struct tag can name key for every JSON library.
func FitsTag(key string) bool {
	return key != "" && key != "-" && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// Words splits a key into the capitalised words of a Go name.
func Words(key string) []string {
	if len(key) > 1 && unicode.IsDigit(rune(key[1])) {
		if sign, ok := map[byte]string{'+': "plus", '-': "minus"}[key[0]]; ok {
			key = sign + key[1:]
		}
	}
	parts := word.FindAllString(key, -1)
	for i, w := range parts {
		parts[i] = capitalise(w)
	}
	return parts
}

func capitalise(w string) string {
	for _, suffix := range []string{"", "s"} {
		for _, known := range initialisms {
			if strings.EqualFold(w, known+suffix) {
				return known + suffix
			}
		}
	}
	runes := []rune(w)
	return string(unicode.ToUpper(runes[0])) + string(runes[1:])
}

// CheckExported returns an error unless name is an exported Go name.
func CheckExported(name string) error {
	if !token.IsIdentifier(name) || !token.IsExported(name) {
		return fmt.Errorf("%q is not an exported Go name, such as Order", name)
	}
	return nil
}

// CheckPackage returns an error unless name is a valid package name in Go, or else in Protobuf.
func CheckPackage(name string, inGo bool) error {
	switch {
	case inGo && (!token.IsIdentifier(name) || name == "_"):
		return fmt.Errorf("%q is not a Go package name", name)
	case !inGo && !protoreflect.FullName(name).IsValid():
		return fmt.Errorf("%q is not a Protobuf package name, such as shop.v1", name)
	}
	return nil
}

// Exported joins words into a name that other packages can use.
func Exported(parts []string, fallback string) string {
	name := strings.Join(parts, "")
	switch {
	case name == "":
		return fallback
	case !unicode.IsUpper([]rune(name)[0]):
		return "X" + name
	}
	return name
}
