// Package protoc compiles .proto text for the library's tests and generated test files.
//
// The compiler is the command's, and runs as a child process, so that the library's go.mod
// need not require it. That takes a checkout of the whole repository.
package protoc

import (
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// Texts are .proto files by the names under which they import each other.
type Texts map[string]string

// Read adds the files in folder that match a pattern.
func (texts Texts) Read(folder, pattern string) error {
	paths, err := filepath.Glob(filepath.Join(folder, pattern))
	if err != nil || len(paths) == 0 {
		return errors.Join(fmt.Errorf("no %s in %s", pattern, folder), err)
	}
	for _, path := range paths {
		text, readErr := os.ReadFile(path)
		name, err := filepath.Rel(folder, path)
		if err := errors.Join(readErr, err); err != nil {
			return err
		}
		texts[filepath.ToSlash(name)] = string(text)
	}
	return nil
}

// Names returns the names in order.
func (texts Texts) Names() []string { return slices.Sorted(maps.Keys(texts)) }

// Descriptor compiles the texts, and returns the named one.
func (texts Texts) Descriptor(name string) (protoreflect.FileDescriptor, error) {
	r, err := call(request{Texts: texts})
	if err != nil {
		return nil, err
	}
	set := new(descriptorpb.FileDescriptorSet)
	if err := proto.Unmarshal(r.Set, set); err != nil {
		return nil, err
	}
	files, err := protodesc.NewFiles(set)
	if err != nil {
		return nil, err
	}
	return files.FindFileByPath(name)
}

// WriteGo writes into dir what protoc-gen-go generates for the texts with the given
// parameters, and returns the names of those files.
func (texts Texts) WriteGo(dir string, parameters ...string) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r, err := call(request{Texts: texts, GoDir: dir, GoParameters: parameters})
	return r.GoFiles, err
}

// The child process declares these two again.
type (
	request struct {
		Texts        map[string]string
		GoDir        string
		GoParameters []string
	}
	response struct {
		Set     []byte
		GoFiles []string
		Error   string
	}
)

// A compiler is the child process. It ends when this process closes its input by exiting.
type compiler struct {
	sync.Mutex
	in  *gob.Encoder
	out *gob.Decoder
}

var start = sync.OnceValues(func() (*compiler, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("go", "run", "./cmd/wirefit/internal/schema/protofile/protoc")
	cmd.Dir = filepath.Dir(strings.TrimSpace(string(goMod)))
	// The tests may be built for another processor, or without the workspace.
	cmd.Env = append(os.Environ(), "GOOS=", "GOARCH=", "CGO_ENABLED=")
	if os.Getenv("GOWORK") == "off" {
		cmd.Env = append(cmd.Env, "GOWORK=")
	}
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &compiler{in: gob.NewEncoder(in), out: gob.NewDecoder(out)}, cmd.Start()
})

func call(q request) (r response, err error) {
	c, err := start()
	if err == nil {
		c.Lock()
		defer c.Unlock()
		err = errors.Join(c.in.Encode(q), c.out.Decode(&r))
	}
	switch {
	case err != nil:
		return r, fmt.Errorf("running the .proto compiler of cmd/wirefit: %w", err)
	case r.Error != "":
		return r, errors.New(r.Error)
	}
	return r, nil
}
