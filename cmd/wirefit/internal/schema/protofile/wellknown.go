package protofile

import (
	"io/fs"
	"slices"

	"github.com/bufbuild/protocompile/wellknownimports"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/gofeaturespb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/apipb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/sourcecontextpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/typepb"
	"google.golang.org/protobuf/types/known/wrapperspb"
	"google.golang.org/protobuf/types/pluginpb"
)

// wellKnown holds the files whose code every supported protobuf-go comes with.
var wellKnown = Files{
	anypb.File_google_protobuf_any_proto,
	apipb.File_google_protobuf_api_proto,
	descriptorpb.File_google_protobuf_descriptor_proto,
	durationpb.File_google_protobuf_duration_proto,
	emptypb.File_google_protobuf_empty_proto,
	fieldmaskpb.File_google_protobuf_field_mask_proto,
	gofeaturespb.File_google_protobuf_go_features_proto,
	pluginpb.File_google_protobuf_compiler_plugin_proto,
	sourcecontextpb.File_google_protobuf_source_context_proto,
	structpb.File_google_protobuf_struct_proto,
	timestamppb.File_google_protobuf_timestamp_proto,
	typepb.File_google_protobuf_type_proto,
	wrapperspb.File_google_protobuf_wrappers_proto,
}

// WellKnown reports whether protobuf-go comes with the code of the named file.
func WellKnown(name string) bool { return wellKnown.Named(name) != nil }

// Standard reports whether the named file comes with protoc. The well-known ones do.
func Standard(name string) bool {
	_, err := fs.Stat(wellknownimports.FS(), name)
	return err == nil
}

// Named returns the file that imports know by a name, or nil.
func (files Files) Named(name string) protoreflect.FileDescriptor {
	if i := slices.IndexFunc(files, func(f protoreflect.FileDescriptor) bool { return f.Path() == name }); i >= 0 {
		return files[i]
	}
	return nil
}
