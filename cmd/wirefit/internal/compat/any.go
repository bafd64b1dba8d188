package compat

import (
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A google.protobuf.Any stores the full name of its message, so that a rename, which no other
// field can see, loses that message. A schema does not say which messages go into an Any.

// An anyUse is what one schema tells of that.
type anyUse struct {
	field    string // one that is an Any, if there is any
	own      bool   // the field is not an import's
	declared map[string]bool
	used     map[*model.Message]bool // it has a purpose other than to go into an Any
}

func isAny(m *model.Message) bool {
	return m != nil && (m.Name == "google.protobuf.Any" || m.Name == "anypb.Any")
}

// anyField returns the name of a field that is an Any, or nothing.
func anyField(m *model.Message) string {
	if f := model.Find(m.Fields, func(f *model.Field) bool { return isAny(f.Type.Leaf().Message) }); f != nil {
		return m.Name + "." + f.Name
	}
	return ""
}

func anyUseOf(s *model.Schema) *anyUse {
	use := &anyUse{declared: map[string]bool{}, used: heldBy(s.Messages)}
	found := func(field string, own bool) {
		if use.field == "" || own && !use.own {
			use.field, use.own = field, own
		}
	}
	for _, m := range s.Messages {
		use.declared[m.Name] = true
		if field := anyField(m); field != "" {
			use.used[m] = true
			found(field, !m.Imported)
		}
	}
	for _, m := range s.RPCs {
		use.used[m.Request], use.used[m.Response] = true, true
		if isAny(m.Request) || isAny(m.Response) {
			found("the Any of "+m.Path[1:], true)
		}
	}
	return use
}

// sendInAny judges a message of the writer's by its name. Where the user's own messages have an
// Any, one that has no other use is taken to go there.
func (c *comparison) sendInAny(m *model.Message, d Direction) outcome {
	writer, reader := c.anyUses.writerAndReader(d)
	if writer.field == "" || !writer.declared[m.Name] || reader.declared[m.Name] {
		return outcome{}
	}
	o := outcome{Warning, []Evidence{{
		Assuming: writer.field + " holds a " + m.Name,
		Note:     fmt.Sprintf("an Any stores the name %s, which the reader does not have", m.Name),
	}}}
	if writer.own && !writer.used[m] {
		o.verdict = Break
	}
	return o
}

// noteAnys says what is not known of the Anys in these schemas, or in others.
func (c *comparison) noteAnys(narrowed bool) {
	var fields []string
	for _, messages := range c.messages {
		if field := anyField(messages.new); field != "" {
			fields = append(fields, field)
		}
	}
	renamed := slices.ContainsFunc(c.messages, func(messages pair[*model.Message]) bool {
		return c.anyUses.old.declared[messages.old.Name] && !c.anyUses.new.declared[messages.old.Name]
	})
	switch {
	case fields != nil && (narrowed || c.schemas.old.Root != nil):
		c.omit("Not compared, since the type does not name them: the messages in the Any of " + text.List(fields, 3))
	case renamed && c.anyUses.old.field == "" && c.schemas.old.Root == nil:
		c.note("A renamed message is lost if another schema puts it into an Any, which stores its name")
	}
}
