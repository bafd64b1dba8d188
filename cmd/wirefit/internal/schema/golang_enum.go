package schema

import (
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// enumMethods takes the name of the type and that of its table.
const enumMethods = `
// String returns the name of a value, or its number if it has none.
func (x %[1]s) String() string {
	if name, ok := %[2]s[x]; ok {
		return name
	}
	return strconv.Itoa(int(x))
}

// MarshalText gives JSON and MessagePack the name. Protobuf has the number.
func (x %[1]s) MarshalText() ([]byte, error) { return []byte(x.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (x *%[1]s) UnmarshalText(text []byte) error {
	for value, name := range %[2]s {
		if name == string(text) {
			*x = value
			return nil
		}
	}
	number, err := strconv.ParseInt(string(text), 10, 32)
	if err != nil {
		return fmt.Errorf("unknown %[1]s %%q", text)
	}
	*x = %[1]s(number)
	return nil
}`

func (g *goFile) enum(e *Enum, name string) {
	g.Line("type %s int32\n\n// The values of %[1]s.\nconst (", name)
	var names strings.Builder
	listed := map[int]bool{}
	prefix := protoprint.FieldName(e.Name[strings.LastIndex(e.Name, ".")+1:]) + "_"
	for _, v := range e.Values {
		own := v.Name
		if own == strings.ToUpper(own) {
			own = strings.ToLower(own)
		}
		constant := g.taken.Claim(name + strings.Join(naming.Words(strings.TrimPrefix(own, prefix)), ""))
		if g.Line("%s %s = %d", constant, name, v.Number); !listed[v.Number] {
			listed[v.Number] = true
			names.WriteString(constant + `: "` + v.Name + "\",\n")
		}
	}
	if g.Line(")"); !g.byName[e] {
		return
	}
	table := g.taken.Claim("namesOf" + name)
	g.Line("\nvar %s = map[%s]string{\n%s}", table, name, names.String())
	g.Line(enumMethods, name, table)
}
