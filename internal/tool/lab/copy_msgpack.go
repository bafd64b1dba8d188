package lab

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const (
	msgpDir        = CopiesDir + "/msgp"
	msgpackReferee = "harness/peer/vmihailenco"
	msgpTool       = "github.com/tinylib/msgp"
)

var (
	msgpackCopy = &typeCopy{dir: CopiesDir + "/msgpack", needs: []string{"./" + msgpackReferee}, sources: msgpackSources}
	msgpCopy    = &typeCopy{
		dir: msgpDir, needs: []string{"./" + msgpackReferee, msgpTool}, sources: msgpSources, generate: generateMsgp,
		command: []string{msgpTool, "-io=false", "-tests=false", "-file", path.Join(msgpDir, TypesPackage)},
	}
)

func msgpackSources(dir string, types Types) (files, error) {
	tagged := map[string][]byte{}
	for name, source := range types.Files {
		var err error
		if tagged[name], err = addMsgpackTags(name, source); err != nil {
			return nil, err
		}
	}
	types.Files = tagged
	return plainSources(dir, types, func(list *typeList, _ string) string { return list.use(msgpackReferee) + ".Referee" }), nil
}

// addMsgpackTags repeats each json tag under the keys that the peers read, so
// that all use the same names and leave out the same fields. msgp is also told to
// keep nil apart from empty, as the others do unasked.
func addMsgpackTags(name string, source []byte) ([]byte, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		field, ok := node.(*ast.Field)
		if !ok || field.Tag == nil {
			continue
		}
		tags, _ := strconv.Unquote(field.Tag.Value) // the parser has accepted it
		if tag, ok := reflect.StructTag(tags).Lookup("json"); ok {
			msg := tag
			if tag != "-" && isCollection(field.Type) {
				msg += ",allownil"
			}
			field.Tag.Value = quoteTags(fmt.Sprintf("%s msgpack:%q msg:%q", tags, tag, msg))
		}
	}
	var out bytes.Buffer
	err = format.Node(&out, positions, file)
	return out.Bytes(), err
}

// quoteTags prefers back quotes, the only kind that msgp reads.
func quoteTags(tags string) string { return fmt.Sprintf("%#q", tags) }

func isCollection(typ ast.Expr) bool {
	switch typ := typ.(type) {
	case *ast.ArrayType:
		return typ.Len == nil
	case *ast.MapType:
		return true
	}
	return false
}

// sqlNulls gives the Go type of the field that each sql.Null* is named after.
var sqlNulls = map[string]string{
	"Bool": "bool", "Byte": "byte", "Float64": "float64", "Int16": "int16", "Int32": "int32", "Int64": "int64",
	"String": "string", "Time": "time.Time",
}

// msgpSources adds directives that have msgp write the standard timestamp, and
// take the standard library's types by a cast, which costs nothing.
func msgpSources(dir string, types Types) (files, error) {
	sources, err := msgpackSources(dir, types)
	if err != nil {
		return nil, err
	}
	var b strings.Builder
	fmt.Fprintf(&b, "package %s\n\nimport \"time\"\n\nvar _ time.Time\n\n", TypesPackage)
	b.WriteString("//msgp:newtime\n//msgp:timezone utc\n//msgp:replace json.RawMessage with:[]byte\n")
	for _, name := range slices.Sorted(maps.Keys(sqlNulls)) {
		fmt.Fprintf(&b, "\n//msgp:replace sql.Null%[1]s with:MsgpNull%[1]s\n\ntype MsgpNull%[1]s struct {\n\t%[1]s %[2]s\n\tValid bool\n}\n",
			name, sqlNulls[name])
	}
	sources[path.Join(dir, TypesPackage, "msgp_directives.go")] = []byte(b.String())
	return sources, nil
}

// generateMsgp runs the msgp command, which writes its file beside the types.
func generateMsgp(ctx context.Context, l *Lab, c *typeCopy, _ Types) error {
	_, err := c.runGenerator(ctx, l, nil)
	return err
}
