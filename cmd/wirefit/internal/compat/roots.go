package compat

import (
	"cmp"
	"fmt"
	"maps"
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
		return nil
	}
	c.pairByName()
	c.compareQueued()
	c.pairRenamed()
	if len(c.messages)+len(c.enums) == 0 {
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

// pairByName pairs what has kept its full name, or its role in an RPC.
func (c *comparison) pairByName() {
	before, after := c.schemas.old, c.schemas.new
	byName := map[string]*model.Message{}
	for _, m := range after.Messages {
		byName[m.Name] = m
	}
	for _, m := range before.Messages {
		if !m.Imported && byName[m.Name] != nil {
			c.addPair(pair[*model.Message]{m, byName[m.Name]})
		}
	}
	for _, role := range slices.Sorted(maps.Keys(before.Calls)) {
		if after.Calls[role] != nil {
			c.addPair(pair[*model.Message]{before.Calls[role], after.Calls[role]})
		}
	}
	for _, e := range before.Enums {
		if other := model.Find(after.Enums, func(other *model.Enum) bool { return other.Name == e.Name }); other != nil && !e.Imported {
			c.addEnumPair(pair[*model.Enum]{e, other})
		}
	}
}

// pairRenamed pairs the messages that are left, the most similar first. Each pair may lead
// to others by its fields, which is more reliable than similarity.
func (c *comparison) pairRenamed() {
	type candidate struct {
		messages   pair[*model.Message]
		similarity float64
	}
	var candidates []candidate
	left := c.unpaired()
	alone := len(c.messages) == 0 && len(left.old) == 1 && len(left.new) == 1
	for _, m := range left.old {
		held := isHeld(m, left.old)
		for _, other := range left.new {
			if score := similarity(m, other); score >= 0.5 || alone {
				if !held {
					score += 10
				}
				candidates = append(candidates, candidate{pair[*model.Message]{m, other}, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.similarity, a.similarity) })
	for _, next := range candidates {
		if slices.Contains(left.old, next.messages.old) && slices.Contains(left.new, next.messages.new) {
			c.addPair(next.messages)
			c.compareQueued()
			left = c.unpaired()
		}
	}
}

// isHeld reports whether a field of another of the messages holds m.
func isHeld(m *model.Message, others []*model.Message) bool {
	return slices.ContainsFunc(others, func(other *model.Message) bool {
		return other != m && slices.ContainsFunc(other.Fields, func(f *model.Field) bool { return f.Type.Leaf().Message == m })
	})
}

// similarity is the share of the fields that have kept their name, and 1 more if the
// message has kept the last part of its own.
func similarity(a, b *model.Message) (score float64) {
	for _, f := range a.Fields {
		if slices.ContainsFunc(b.Fields, func(g *model.Field) bool { return f.Name == g.Name }) {
			score += 1 / float64(max(len(a.Fields), len(b.Fields)))
		}
	}
	if lastPart(a.Name) == lastPart(b.Name) {
		score++
	}
	return score
}

func lastPart(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// unpaired returns the user's own messages that have no counterpart yet.
func (c *comparison) unpaired() pair[[]*model.Message] {
	paired := map[*model.Message]bool{}
	for _, messages := range c.messages {
		paired[messages.old], paired[messages.new] = true, true
	}
	left := func(s *model.Schema) []*model.Message {
		return slices.DeleteFunc(slices.Clone(s.Messages), func(m *model.Message) bool { return m.Imported || paired[m] })
	}
	return pair[[]*model.Message]{left(c.schemas.old), left(c.schemas.new)}
}

func (c *comparison) listUnpaired() {
	left := c.unpaired()
	for _, m := range left.old {
		change := Change{Name: m.Name, Source: m.Source}
		change.add("removed", "message removed")
		if len(left.new) == 0 || isHeld(m, c.schemas.old.Messages) {
			c.addChange(change, alwaysSafe)
			continue
		}
		change.Advice = "If it was renamed, compare it with --message " + m.Name + "=NEW."
		c.addChange(change, func(model.Format, Direction) outcome { return outcome{verdict: Warning} })
	}
	for _, m := range left.new {
		change := Change{Name: m.Name, Source: m.Source}
		change.add("added", "message added")
		c.addChange(change, alwaysSafe)
	}
}
