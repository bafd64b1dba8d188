package protojson

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/estimate/protoshape"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// isExtensionName reports whether a key has the form [pkg.name].
func isExtensionName(name string) bool {
	return strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]")
}

// seenExtensions are the numbers of those that an object has had.
type seenExtensions []protoreflect.FieldNumber

// extension reads a member whose key is at src[start] and whose value is at src[i]. If the
// extension is known, protobuf-go gets that member as an object of its own.
func (d *decoder) extension(m *message, base mem.Pointer, name string, start, i, depthLeft int, seen *seenExtensions) int {
	xt, err := d.types.FindExtensionByName(protoreflect.FullName(strings.Clone(name[1 : len(name)-1])))
	switch {
	case err != nil && err != protoregistry.NotFound: //nolint:errorlint // for protobuf-go, one that wraps it is an error
		return failed
	case xt == nil:
		return d.unknown(i, depthLeft)
	}
	end, number := d.extent(i), xt.TypeDescriptor().Number()
	if end < 0 || slices.Contains(*seen, number) {
		return failed
	}
	*seen = append(*seen, number)
	alone, target := m.layout.Reflect(m.typ.New()), m.layout.Reflect(base)
	if estimate.Worthwhile(len(d.src), d.maxMemory) {
		d.alloc.Charge(estimate.JSON(protoshape.OfField(xt.TypeDescriptor()), d.src[i:end]))
	}
	if !d.handOver(alone.Interface(), "{"+d.src[start:end]+"}", depthLeft+1) {
		return failed
	}
	for fd, v := range alone.Range {
		target.Set(fd, v)
	}
	return end
}
