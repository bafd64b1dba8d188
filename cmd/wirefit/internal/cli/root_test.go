package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

func allCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, allCommands(sub)...)
	}
	return all
}

var (
	// invocation finds the arguments of wirefit in a line of shell.
	invocation   = regexp.MustCompile(`wirefit([^|<>)\n]*)`)
	substitution = regexp.MustCompile(`<\(git [^)]*\)`)
)

func TestEveryHelpHasExamplesThatParse(t *testing.T) {
	for _, cmd := range allCommands(rootCommand(Env{})) {
		path := strings.TrimPrefix(cmd.CommandPath(), "wirefit")
		code, help, stderr := run(t.Context(), nil, path+" --help")
		if _, same, _ := run(t.Context(), nil, "help"+path); code != exitOK || stderr != "" || same != help {
			t.Errorf("wirefit%s --help: exit %d: %s%s\nbut wirefit help gives\n%s", path, code, stderr, help, same)
		}
		if !strings.Contains(help, "Examples:\n"+cmd.Example) || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("wirefit%s has no example of itself:\n%s", path, help)
		}
		for _, example := range invocation.FindAllStringSubmatch(substitution.ReplaceAllString(cmd.Example, "pipe"), -1) {
			found, args, err := rootCommand(Env{}).Find(strings.Fields(example[1]))
			if err == nil {
				err = errors.Join(found.ParseFlags(args), found.ValidateArgs(found.Flags().Args()))
			}
			if err != nil {
				t.Errorf("%s: %v", example[0], err)
			}
		}
	}
}

// A flag that several commands have takes the same kind of value in each.
func TestFlagsAgree(t *testing.T) {
	seen := map[string]*pflag.Flag{}
	for _, cmd := range allCommands(rootCommand(Env{})) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if first := seen[flag.Name]; first != nil && (first.Shorthand != flag.Shorthand || first.NoOptDefVal != flag.NoOptDefVal) {
				t.Errorf("--%s of %s differs from that of an earlier command", flag.Name, cmd.Name())
			}
			seen[flag.Name] = flag
		})
	}
}

func TestSlipsGetSuggestions(t *testing.T) {
	besideInputs(t)
	for args, want := range map[string]string{
		"bnech":                         "did you mean bench?",
		"bnech --quick":                 "did you mean bench?",
		"help covnert":                  "did you mean convert?",
		"cache clean":                   "did you mean clear?",
		"clean.json":                    "did you mean wirefit bench clean.json?",
		"completion bsah":               "did you mean bash?",
		"--vresion":                     "did you mean --version?",
		"bench --codec sonic":           "unknown flag --codec; did you mean --codecs?",
		"bench -quick":                  "did you mean --quick?",
		"schema -output a.proto":        "did you mean --output?",
		"bench --via http":              "it belongs to load",
		"bench --codecs sonik":          "did you mean sonic?",
		"bench --current gocy":          "did you mean goccy?",
		"bench --get $.id --codecs gjs": "did you mean gjson?",
		"bench --use rcp":               "did you mean rpc?",
		"bench --arch amd46":            "did you mean amd64?",
		"bench --gc force":              "did you mean forced?",
		"load --via http,grcp":          "did you mean grpc?",
		"suite twiter":                  "did you mean twitter?",
		"suite --format protobuf":       "did you mean proto?",
		"sweep dpeth":                   "did you mean depth?",
		"compat --format jsno":          "did you mean json?",
		"convert --to msgpak":           "did you mean msgpack?",
		"convert --framing delim":       "did you mean delimited?",
		"inspect --from protobuf":       "did you mean proto?",
		"schema --to protobuf":          "did you mean proto?",

		"schema clean.proto --message Ordre":             "did you mean Order?",
		"compat clean.proto next.proto --message Ordre":  "did you mean Order?",
		"compare saved.json saved.json --codecs goccy-x": "did you mean goccy?",

		"bench --sample many": `--sample cannot be "many": want a whole number`,
		"bench --html":        "--html needs a value",
		"bench --html --full": `--html cannot be "--full": want the name of a file`,
		"schema -o --full":    `-o cannot be "--full": want the name of a file`,
		"version now":         "version takes no arguments",
	} {
		if code, stdout, stderr := run(t.Context(), strings.NewReader(""), args); code != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, output %q, errors %q; want exit 2 and %q", args, code, stdout, stderr, want)
		}
	}
}

func TestCompletions(t *testing.T) {
	const files, noFiles, folders = ":0", ":4", ":16"
	for args, want := range map[string][]string{
		"ben":                          {"bench", noFiles},
		"help cache cl":                {"clear", noFiles},
		"bench --codecs goccy,sonic-":  {"goccy,sonic-default", noFiles},
		"bench --codecs=msgp,msgp":     {noFiles},
		"compare --codecs vtp":         {"vtprotobuf", noFiles},
		"suite --format json,m":        {"json,msgpack", noFiles},
		"load --via k":                 {"kafka", noFiles},
		"suite twitter twi":            {"twitter-any", noFiles},
		"sweep dep":                    {"depth", noFiles},
		"completion z":                 {"zsh", noFiles},
		"bench --gc=":                  {"on", "off", "forced", noFiles},
		"convert --from=":              {"json", "proto", "msgpack", noFiles},
		"inspect --framing=":           {"single", "delimited", "grpc", "be32", "le32", "newline", "hex", "base64", "confluent", "snappy", noFiles},
		"schema --to=":                 {"go", "proto", noFiles},
		"bench --seed 1":               {noFiles},
		"bench --keep a":               {folders},
		"bench --html a":               {files},
		"bench --quick orders.ndjson.": {files},
	} {
		_, stdout, _ := run(t.Context(), nil, cobra.ShellCompNoDescRequestCmd+" "+args)
		if got := strings.Fields(stdout); !slices.Equal(got, want) {
			t.Errorf("%s: offers %q, want %q", args, got, want)
		}
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if code, script, _ := run(t.Context(), nil, "completion "+shell); code != exitOK || !strings.Contains(script, "# "+shell+" completion") {
			t.Errorf("%s: exit %d: %.200s", shell, code, script)
		}
	}
}

func TestVersion(t *testing.T) {
	code, stdout, _ := run(t.Context(), nil, "version")
	for _, want := range []string{"commit", runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, " " + simd.Path() + "\n"} {
		if code != exitOK || !strings.Contains(stdout, want) {
			t.Errorf("exit %d, want %q in:\n%s", code, want, stdout)
		}
	}
}

func TestCache(t *testing.T) {
	const program = "wirefit/programs/sonic-0123456789abcdef01234567"
	convertFolder(t, map[string]string{program: strings.Repeat("x", 2048), "wirefit/programs/mine": "mine"})
	t.Setenv(cache.FolderVariable, ".")
	t.Setenv(cache.LimitVariable, "3MiB")
	var doc struct {
		Folder   string
		Programs []cache.Entry
	}
	_, stdout, _ := run(t.Context(), nil, "cache --json")
	if err := json.Unmarshal([]byte(stdout), &doc); err != nil || !filepath.IsAbs(doc.Folder) || cache.Size(doc.Programs) != 2048 {
		t.Errorf("%v: %s", err, stdout)
	}
	for _, step := range [][2]string{
		{"cache", "1 program (2 KiB); the limit is 3 MiB"}, {"cache --full", filepath.Base(program)},
		{"cache clear", "Removed 1 program (2 KiB)"}, {"cache", "0 programs"},
	} {
		if code, stdout, stderr := run(t.Context(), nil, step[0]); code != exitOK || !strings.Contains(stdout, step[1]) {
			t.Errorf("%s: exit %d: %s%s", step[0], code, stdout, stderr)
		}
	}
	if _, err := os.Stat(program); err == nil || contentOf("wirefit/programs/mine") != "mine" {
		t.Error("clearing left the program, or took the user's file")
	}
	t.Setenv(cache.LimitVariable, "lots")
	if code, _, stderr := run(t.Context(), nil, "cache"); code != exitFailure || !strings.Contains(stderr, cache.LimitVariable+": want a size") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}
