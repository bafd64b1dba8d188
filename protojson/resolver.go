package protojson

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// lookups is the Resolver of one call. It remembers what the user's own has answered, so
// that that is not asked again when protobuf-go goes over the same message.
type lookups struct {
	resolver Resolver // nil for the global registry
	answers  map[any]answer
}

type answer struct {
	found any
	err   error
}

// ask passes on a question. Its key tells it from all others, by type and value.
func ask[T any, K comparable](l *lookups, key K, question func(Resolver) (T, error)) (T, error) {
	if l.resolver == nil {
		return question(protoregistry.GlobalTypes)
	}
	a, known := l.answers[key]
	if !known {
		if l.answers == nil {
			l.answers = map[any]answer{}
		}
		a.found, a.err = question(l.resolver)
		l.answers[key] = a
	}
	found, _ := a.found.(T)
	return found, a.err
}

func (l *lookups) FindMessageByURL(url string) (protoreflect.MessageType, error) {
	return ask(l, url, func(r Resolver) (protoreflect.MessageType, error) { return r.FindMessageByURL(url) })
}

func (l *lookups) FindMessageByName(name protoreflect.FullName) (protoreflect.MessageType, error) {
	return ask(l, name, func(r Resolver) (protoreflect.MessageType, error) { return r.FindMessageByName(name) })
}

func (l *lookups) FindExtensionByName(name protoreflect.FullName) (protoreflect.ExtensionType, error) {
	type extensionName protoreflect.FullName
	return ask(l, extensionName(name), func(r Resolver) (protoreflect.ExtensionType, error) { return r.FindExtensionByName(name) })
}

func (l *lookups) FindExtensionByNumber(name protoreflect.FullName, number protoreflect.FieldNumber) (protoreflect.ExtensionType, error) {
	return ask(l, [2]any{name, number}, func(r Resolver) (protoreflect.ExtensionType, error) { return r.FindExtensionByNumber(name, number) })
}

// forReference returns the Resolver to give to protobuf-go.
func (l *lookups) forReference() Resolver {
	if l.resolver == nil {
		return protoregistry.GlobalTypes
	}
	return l
}

// newMessage returns an empty message of the type that an Any names, or nil.
func (l *lookups) newMessage(url string) proto.Message {
	mt, err := l.FindMessageByURL(url)
	if err != nil {
		return nil
	}
	return mt.New().Interface()
}
