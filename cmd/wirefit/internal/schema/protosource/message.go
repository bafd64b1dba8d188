package protosource

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// findMessage returns the full name of the message that the user means.
func findMessage(files protofile.Files, path, wanted string) (protoreflect.FullName, error) {
	own, main := namesIn(files), mainFiles(files)
	switch matches := suggest.MatchQualified(wanted, namesIn(files.WithImports())); {
	case len(matches) == 1:
		return protoreflect.FullName(matches[0]), nil
	case len(matches) > 1:
		return "", fmt.Errorf("%q may be any of %s; give --message the full name", wanted, text.List(matches, 30))
	case len(own) == 0:
		return "", fmt.Errorf("%s declares no message; name the file that does, or one of an import's with --message", path)
	case wanted != "":
		return "", fmt.Errorf("%s has no message %q%s", path, wanted, cmp.Or(suggest.HintQualified(wanted, own), "; it has "+text.List(own, 30)))
	case len(main) != 1 || main[0].Messages().Len() == 0 || !firstHoldsAll(main[0].Messages()):
		return "", fmt.Errorf("%s has several messages; choose one with --message: %s", path, text.List(own, 30))
	}
	return main[0].Messages().Get(0).FullName(), nil
}

// mainFiles returns the files that none of the others imports.
func mainFiles(files protofile.Files) protofile.Files {
	imported := map[string]bool{}
	for _, file := range files {
		for i := range file.Imports().Len() {
			imported[file.Imports().Get(i).Path()] = true
		}
		for _, options := range protofile.OptionImports(file) {
			imported[options.Path()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file protoreflect.FileDescriptor) bool { return imported[file.Path()] })
}

func namesIn(files protofile.Files) (names []string) {
	for _, file := range files {
		names = append(names, messageNames(file.Messages())...)
	}
	return names
}

// firstHoldsAll reports whether the fields of the first message lead to all others.
func firstHoldsAll(messages protoreflect.MessageDescriptors) bool {
	held := map[protoreflect.FullName]bool{}
	var visit func(protoreflect.MessageDescriptor)
	visit = func(m protoreflect.MessageDescriptor) {
		if m == nil || held[m.FullName()] {
			return
		}
		held[m.FullName()] = true
		for i := range m.Fields().Len() {
			visit(m.Fields().Get(i).Message())
		}
	}
	visit(messages.Get(0))
	for i := range messages.Len() {
		if !held[messages.Get(i).FullName()] {
			return false
		}
	}
	return true
}

// messageNames lists the messages, each followed by those nested in it.
func messageNames(messages protoreflect.MessageDescriptors) (names []string) {
	for i := range messages.Len() {
		if m := messages.Get(i); !m.IsMapEntry() {
			names = append(append(names, string(m.FullName())), messageNames(m.Messages())...)
		}
	}
	return names
}
