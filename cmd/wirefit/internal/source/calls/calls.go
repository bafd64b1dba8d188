// Package calls knows which functions serialize: those of the codecs, the methods that their
// generators write, and the helpers of Gin and Echo.
package calls

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// A Role is what a function does with one value.
type Role struct {
	Codec     string // as bench names it, if it does
	Format    string // empty if it is chosen for each request
	Operation result.Operation
	Value     int // the index of a parameter, [Receiver] or [Untyped]

	Framework string // [Gin] or [Echo], for a helper of theirs
	// ByContentType marks a helper that decodes JSON only if the request or its caller says so.
	ByContentType bool
}

// The values of [Role.Value] that are not parameters.
const (
	Receiver = -1 // of a generated method
	Untyped  = -2 // the function parses without a Go type
)

// IsJSON reports whether the bytes are JSON, of either mapping.
func (r Role) IsJSON() bool { return r.Format == codecs.JSON || r.Format == codecs.ProtoJSON }

// Roles returns what a function serializes, which for most is nothing.
func Roles(fn *types.Func) []Role {
	if fn.Pkg() == nil {
		return nil
	}
	if role, ok := helper(fn); ok {
		return []Role{role}
	}
	if role, ok := generated(fn); ok {
		return []Role{role}
	}
	role, ok := Library(fn.Pkg().Path())
	if !ok {
		return nil
	}
	values := valueParameters(fn.Signature())
	if role.Codec == httpcodec && fn.Name() == "Do" && len(values) == 2 {
		return []Role{
			{Codec: httpcodec, Operation: result.Encode, Value: values[0]},
			{Codec: httpcodec, Operation: result.Decode, Value: values[1]},
		}
	}
	switch name := fn.Name(); {
	case parsers[role.Codec] != nil && parsers[role.Codec].MatchString(name) && takesText(fn.Signature()):
		role.Operation, role.Value = result.Decode, Untyped
	case len(values) > 0 && encodes.MatchString(name):
		role.Operation, role.Value = result.Encode, values[0]
	case len(values) > 0 && decodes.MatchString(name):
		role.Operation, role.Value = result.Decode, values[0]
	default:
		return nil
	}
	return []Role{role}
}

var (
	encodes = regexp.MustCompile(`^(Marshal.*|Encode(|Context|WithOption|Indented|Into)|Append|Format|Write(|Val))$`)
	decodes = regexp.MustCompile(`^(Unmarshal.*|Decode(|Context|WithOption)|Parse|Read(|Val))$`)

	// parsers are the functions that read JSON into no Go type.
	parsers = map[string]*regexp.Regexp{
		"gjson":        regexp.MustCompile(`^(Get|GetMany|Parse)(|Bytes)$`),
		"fastjson":     regexp.MustCompile(`^(|Must)Parse(|Bytes)$`),
		"simdjson-go":  regexp.MustCompile(`^Parse(|ND)$`),
		"sonic":        regexp.MustCompile(`^Get(|FromString|WithOptions)$`),
		"jsoniter":     regexp.MustCompile(`^Get$`),
		"wirefit/json": regexp.MustCompile(`^Get$`),
	}
)

func takesText(s *types.Signature) bool {
	return s.Params().Len() > 0 && slices.Contains([]string{"string", "[]byte"}, s.Params().At(0).Type().String())
}

// valueParameters returns those that take any value or any message. The interfaces of the
// standard library are streams and contexts.
func valueParameters(s *types.Signature) (indexes []int) {
	for i := range s.Params().Len() {
		t := types.Unalias(s.Params().At(i).Type())
		named, ok := t.(*types.Named)
		isStandard := ok && (named.Obj().Pkg() == nil || !strings.Contains(named.Obj().Pkg().Path(), "."))
		if types.IsInterface(t) && !isStandard {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

const httpcodec = "wirefit/httpcodec"

// libraries are the codecs by import path, without a major version.
var libraries = sync.OnceValue(func() map[string]Role {
	byPath := map[string]Role{
		"github.com/wirefit/wirefit/httpcodec":           {Codec: httpcodec},
		"github.com/wirefit/wirefit/json/v2":             {Codec: "wirefit/json/v2", Format: codecs.JSON},
		"github.com/goccy/go-json/v2":                    {Codec: "goccy-v2", Format: codecs.JSON},
		"encoding/json/v2":                               {Codec: "encoding/json/v2", Format: codecs.JSON},
		"github.com/bytedance/sonic/decoder":             {Codec: "sonic", Format: codecs.JSON},
		"github.com/bytedance/sonic/encoder":             {Codec: "sonic", Format: codecs.JSON},
		"github.com/tidwall/gjson":                       {Codec: "gjson", Format: codecs.JSON},
		"github.com/tinylib/msgp/msgp":                   {Codec: "msgp", Format: codecs.MessagePack},
		"github.com/golang/protobuf/proto":               {Codec: codecs.ProtobufGo, Format: codecs.Protobuf},
		"github.com/golang/protobuf/jsonpb":              {Codec: codecs.ProtoJSON, Format: codecs.ProtoJSON},
		"github.com/gogo/protobuf/proto":                 {Codec: "gogo", Format: codecs.Protobuf},
		"github.com/gogo/protobuf/jsonpb":                {Codec: "gogo/jsonpb", Format: codecs.ProtoJSON},
		"google.golang.org/protobuf/encoding/protodelim": {Codec: codecs.ProtobufGo, Format: codecs.Protobuf},
	}
	for _, c := range codecs.All() {
		if path := withoutVersion(c.Package); byPath[path].Codec == "" { // the first is the plain one
			byPath[path] = Role{Codec: c.Name, Format: c.Format}
		}
	}
	return byPath
})

// Library returns the codec and the format of a package that is a codec.
func Library(path string) (Role, bool) {
	role, ok := libraries()[path]
	if !ok {
		role, ok = libraries()[withoutVersion(path)]
	}
	return role, ok
}

// FormatOf returns the format of a [Role.Codec] that [Library] knows.
func FormatOf(codec string) string {
	for _, role := range libraries() {
		if role.Codec == codec {
			return role.Format
		}
	}
	return ""
}

func withoutVersion(path string) string {
	if rest, ok := strings.CutSuffix(strings.TrimRight(path, "0123456789"), "/v"); ok {
		return rest
	}
	return path
}

// InCodec reports whether a function, named as in a profile, is a codec's or a generated method.
func InCodec(symbol string) bool {
	symbol, _, _ = strings.Cut(symbol, "[")
	folder := strings.LastIndexByte(symbol, '/') + 1
	name, _, _ := strings.Cut(symbol[folder:], ".")
	_, isLibrary := Library(symbol[:folder] + name)
	return isLibrary || generatedSymbol.MatchString(symbol[folder:])
}

// Referent returns the identifier by which an expression names something, as in f, p.f, v.m and
// f[T], and the object. Both are nil for other expressions.
func Referent(info *types.Info, e ast.Expr) (*ast.Ident, types.Object) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e, info.ObjectOf(e)
	case *ast.SelectorExpr:
		return Referent(info, e.Sel)
	case *ast.IndexExpr:
		return instance(info, e.X)
	case *ast.IndexListExpr:
		return instance(info, e.X)
	}
	return nil, nil
}

func instance(info *types.Info, generic ast.Expr) (*ast.Ident, types.Object) {
	if id, object := Referent(info, generic); info.Instances[id].Type != nil {
		return id, object
	}
	return nil, nil
}
