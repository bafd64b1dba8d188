package build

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

const msgpTool = "github.com/tinylib/msgp"

var msgpCopy = &typeCopy{dir: "msgp", needs: []string{msgpTool}, method: "MarshalMsg", prepare: prepareMsgp, generate: generateMsgp}

// addMsgpackTags repeats each json tag under the keys that the peers read, so that all use the
// same names and leave out the same fields. msgp is also told to keep nil apart from empty, as
// the others do by default.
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
			msg := strings.ReplaceAll(tag, ",omitzero", "") // for which msgp would call an IsZero method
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

// prepareMsgp adds directives that have msgp write the standard timestamp, and
// take the standard library's types by a cast, which costs nothing.
func prepareMsgp(src *sourceSet) error {
	var b strings.Builder
	fmt.Fprintf(&b, "package %s\n\nimport \"time\"\n\nvar _ time.Time\n\n", TypesPackage)
	b.WriteString("//msgp:newtime\n//msgp:timezone utc\n//msgp:replace json.RawMessage with:[]byte\n")
	for _, name := range slices.Sorted(maps.Keys(sqlNulls)) {
		fmt.Fprintf(&b, "\n//msgp:replace sql.Null%[1]s with:MsgpNull%[1]s\n\ntype MsgpNull%[1]s struct {\n\t%[1]s %[2]s\n\tValid bool\n}\n",
			name, sqlNulls[name])
	}
	src.files[src.privateDir()+"/msgp_directives.go"] = []byte(b.String())
	return src.listPrivate()
}

// generateMsgp runs the msgp command, which writes its file beside the types.
func generateMsgp(ctx context.Context, w *Workspace, src *sourceSet) error {
	_, err := w.runGenerator(ctx, nil, msgpTool, "-tests=false", "-file", path.Join(CopiesDir, src.privateDir()))
	return err
}
