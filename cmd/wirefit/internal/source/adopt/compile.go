package adopt

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gomodule"
)

// A build is the user's tree as it would be after a change. The zero value changes nothing.
type build struct {
	sources  map[*file][]byte
	modFiles []files.Edit
	oldGo    map[string]string // the go lines that are raised, by the module's folder
	notes    []string
}

func (b *build) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(b.notes, note) {
		b.notes = append(b.notes, note)
	}
}

// settle leaves imports until the rest compiles.
func (j *job) settle(ctx context.Context) (*build, error) {
	for {
		j.alignTests()
		b := &build{sources: map[*file][]byte{}, oldGo: map[string]string{}}
		for _, c := range j.imports {
			if c.reason == "" {
				b.sources[c.file] = replaceImport(b.source(c.file), c.replacement, c.pkg.ModulePath)
			}
		}
		if len(b.sources) == 0 {
			return b, nil
		}
		if err := j.require(ctx, b); err != nil {
			return nil, err
		}
		failures, before, err := j.compile(ctx, b)
		if err != nil {
			return nil, err
		}
		if again, err := j.retreat(failures, before); !again {
			return b, err
		}
	}
}

// alignTests gives a test Wirefit's protojson just if the code that it tests has that. It may
// compare their text, to which the original adds spaces at random.
func (j *job) alignTests() {
	for _, test := range j.imports {
		if !test.follows || test.reason != "" && test.reason != testReason {
			continue
		}
		test.reason = testReason
		for _, c := range j.imports {
			tested := c.pkg.Dir == test.pkg.Dir || test.importOf(c.pkg.Types.Path()) != nil
			if tested && !c.isTest() && c.replacement == test.replacement && c.reason == "" {
				test.reason = ""
			}
		}
	}
}

func (b *build) source(f *file) []byte {
	if edited, ok := b.sources[f]; ok {
		return edited
	}
	return f.Source
}

// compile returns what fails with the change, and what of that fails without it.
func (j *job) compile(ctx context.Context, b *build) (failures, before map[string]gomodule.Failure, err error) {
	tool, err := j.runner(b)
	if err != nil {
		return nil, nil, err
	}
	if failures, err = gomodule.Compile(ctx, tool, b.overlay()); err != nil {
		return nil, nil, err
	}
	if tool, err = j.runner(new(build)); err != nil {
		return nil, nil, err
	}
	before, err = gomodule.CompileUnchanged(ctx, tool, failures)
	return failures, before, err
}

func (b *build) overlay() map[string][]byte {
	return files.Contents(slices.Concat(b.sourceEdits(), b.modFiles))
}

// runner returns a go command for the tree as b has it, given b's overlay. It takes modules from
// the cache even if there is a vendor folder, which lacks the library.
func (j *job) runner(b *build) (gocmd.Runner, error) {
	tool := gocmd.Runner{Dir: j.Dir, Env: []string{"GOFLAGS=" + j.goFlags + " -mod=readonly -buildvcs=false"}}
	if j.WorkFile == "" {
		return tool, nil
	}
	work, err := j.copyWorkspace(files.Contents(b.modFiles)[j.WorkFile])
	tool.Env = append(tool.Env, "GOWORK="+work)
	return tool, err
}

var compilerMessage = regexp.MustCompile(`(?m)^(.+\.go):(\d+):(?:\d+:)? (.*)$`)

// retreat changes its mind about the imports that cause failures, and reports whether there were any.
func (j *job) retreat(failures, before map[string]gomodule.Failure) (changed bool, err error) {
	var adopted []*candidate
	for _, c := range j.imports {
		if c.reason == "" {
			adopted = append(adopted, c)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		failed := failures[name]
		if _, failedBefore := before[name]; failedBefore {
			for _, c := range adopted {
				// What keeps its values to itself compiles whenever the original does.
				if c.pkg.Dir == failed.Dir && c.reason == "" && c.shares && (c.isTest() || !failed.IsTest) {
					c.reason, changed = "its package does not compile, so the result cannot be checked", true
				}
			}
			continue
		}
		for _, m := range compilerMessage.FindAllStringSubmatch(failed.Output, -1) {
			line, _ := strconv.Atoi(m[2]) // the pattern allows only digits
			changed = j.blame(filepath.Join(failed.Dir, filepath.Base(m[1])), line, m[3], adopted) || changed
		}
		if err == nil && failed.Output != "" {
			err = fmt.Errorf("%s would no longer compile, so nothing is changed: %w", name, failed.Err())
		}
	}
	return changed, err
}

// blame acts on one message of the compiler. It leaves the file's own import if it can, or
// else those of the files whose declarations it uses.
func (j *job) blame(path string, line int, message string, adopted []*candidate) (changed bool) {
	r := jsonPackage
	if strings.Contains(message, protojsonPackage.name) {
		r = protojsonPackage
	}
	for _, c := range j.imports {
		switch {
		case c.Path != path || c.replacement != r || !c.shares:
		case c.reason == testReason: // it must follow the code that it tests
			c.reason, c.follows = "", false
			return true
		case slices.Contains(adopted, c):
			if c.reason == "" {
				c.reason = fmt.Sprintf("it would not compile, since it exchanges a %s with code that keeps the original", r.typeNames())
				c.line = c.originalLine(line)
			}
			return true
		case c.reason == "": // taken up by an earlier message
			return true
		}
	}
	i := slices.IndexFunc(j.files, func(f *file) bool { return f.Path == path })
	if i < 0 {
		return false
	}
	user := j.files[i]
	declaring := map[string]bool{}
	for name, object := range user.info.Uses {
		if user.Syntax.FileStart <= name.Pos() && name.Pos() < user.Syntax.FileEnd && r.ownTypeIn(declaredType(object)) != "" {
			declaring[j.Positions.PositionFor(object.Pos(), false).Filename] = true
		}
	}
	suspects := slices.DeleteFunc(slices.Clone(adopted), func(c *candidate) bool { return c.replacement != r || !c.shares })
	if slices.ContainsFunc(suspects, func(c *candidate) bool { return declaring[c.Path] }) {
		suspects = slices.DeleteFunc(suspects, func(c *candidate) bool { return !declaring[c.Path] })
	}
	for _, c := range suspects {
		c.reason = fmt.Sprintf("it shares a %s with %s, which keeps the original", r.typeNames(), filepath.Base(path))
	}
	return len(suspects) > 0
}

// originalLine returns where a line below the imports was before they were changed.
func (c *candidate) originalLine(line int) int {
	newline := []byte("\n")
	return line - bytes.Count(replaceImport(c.Source, c.replacement, c.pkg.ModulePath), newline) + bytes.Count(c.Source, newline)
}
