package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// compareRoots finds the messages that correspond though no field links them,
// and compares them and all that they hold.
func (c *comparison) compareRoots(wanted []string) error {
	before, after := c.schemas.old, c.schemas.new
	if before.Root != nil {
		c.addPair(pair[*model.Message]{before.Root, after.Root})
	}
	for _, name := range wanted {
		messages, err := c.named(name)
		if err != nil {
			return err
		}
		c.addPair(messages)
	}
	if len(c.messages) > 0 {
		c.compareQueued()
		if before.RPCs != nil {
			c.omit("Services are not compared under --message")
		}
		return nil
	}
	c.pairByName()
	c.compareRPCs()
	c.compareQueued()
	c.pairRenamed()
	if len(c.messages)+len(c.enums)+len(before.RPCs) == 0 {
		for _, s := range []*model.Schema{before, after} {
			if len(s.Messages) == 0 {
				return fmt.Errorf("%s declares no message", s.Name)
			}
		}
		return fmt.Errorf("%s and %s have no message in common; say which belong together with --message OLD=NEW", before.Name, after.Name)
	}
	c.listUnpaired()
	return nil
}

func (c *comparison) named(wanted string) (messages pair[*model.Message], err error) {
	before, after, _ := strings.Cut(wanted, "=")
	if messages.old, err = findMessage(c.schemas.old, before); err != nil {
		return messages, err
	}
	if messages.new, err = findMessage(c.schemas.new, cmp.Or(after, before)); err != nil && after == "" {
		err = fmt.Errorf("%w (if it was renamed, give --message %s=NEW)", err, before)
	}
	return messages, err
}

func findMessage(s *model.Schema, wanted string) (*model.Message, error) {
	var all []string
	for _, m := range s.Messages {
		all = append(all, m.Name)
	}
	switch matches := suggest.MatchQualified(wanted, all); len(matches) {
	case 0:
		return nil, fmt.Errorf("%s has no message %q%s", s.Name, wanted, suggest.HintQualified(wanted, all))
	case 1:
		return s.Messages[slices.Index(all, matches[0])], nil
	default:
		return nil, fmt.Errorf("in %s, %q may be any of %s; give --message the full name", s.Name, wanted, strings.Join(matches, ", "))
	}
}

// pairByName pairs what has kept its full name.
func (c *comparison) pairByName() {
	before, after := c.schemas.old, c.schemas.new
	byName := map[string]*model.Message{}
	for _, m := range after.Messages {
		byName[m.Name] = m
	}
	for _, m := range before.Messages {
		if other := byName[m.Name]; other != nil && (!m.Imported || m.Extended || other.Extended) {
			c.addPair(pair[*model.Message]{m, other})
		}
	}
	enums := map[string]*model.Enum{}
	for _, e := range after.Enums {
		enums[e.Name] = e
	}
	for _, e := range before.Enums {
		if !e.Imported && enums[e.Name] != nil {
			c.addEnumPair(pair[*model.Enum]{e, enums[e.Name]})
		}
	}
}

// unpaired returns the user's own messages that have no counterpart yet.
func (c *comparison) unpaired() pair[[]*model.Message] {
	left := func(s *model.Schema) []*model.Message {
		return slices.DeleteFunc(slices.Clone(s.Messages), func(m *model.Message) bool { return m.Imported || c.hasPair[m] })
	}
	return pair[[]*model.Message]{left(c.schemas.old), left(c.schemas.new)}
}

func (c *comparison) listUnpaired() {
	left, held := c.unpaired(), heldBy(c.schemas.old.Messages)
	for _, m := range left.old {
		change := Change{Name: m.Name, Source: m.Source}
		change.add("removed", "message removed")
		var doubt outcome
		if len(left.new) > 0 && !held[m] {
			doubt.verdict, change.Advice = Warning, "If it was renamed, compare it with --message "+m.Name+"=NEW."
		}
		c.addChange(change, func(_ model.Format, d Direction) outcome {
			if o := c.sendInAny(m, d); d == OldToNew && o.verdict != Safe {
				return outcome{Warning, o.evidence} // nothing else can retire a message
			}
			return doubt
		})
	}
	for _, m := range left.new {
		change := Change{Name: m.Name, Source: m.Source}
		change.add("added", "message added")
		c.addChange(change, alwaysSafe)
	}
}
