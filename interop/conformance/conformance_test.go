//go:build interop

package conformance

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestSuite runs the binary and JSON cases on Google's messages, generated for each layout.
func TestSuite(t *testing.T) {
	for _, api := range []string{"API_OPEN", "API_OPAQUE"} {
		t.Run(api, func(t *testing.T) {
			t.Parallel()
			testee := buildTestee(t, api)
			checkEngine(t, testee,
				"editions.TestAllTypesEdition2023",
				"editions.proto2.TestAllTypesProto2", "editions.proto3.TestAllTypesProto3",
				"proto2.TestAllTypesProto2", "proto3.TestAllTypesProto3",
			)
			checkSuite(t, testee, 5633)
		})
	}
}

// checkSuite requires an exact count of successes, since the runner also reports a pass
// when every case is skipped.
func checkSuite(t *testing.T, testee string, successes int) {
	t.Helper()
	ours, theirs := runSuite(t, testee, "wirefit"), runSuite(t, testee, "protobuf-go")
	for name, reason := range ours.failures {
		if _, shared := theirs.failures[name]; shared {
			t.Logf("both fail %s: %s", name, reason)
		} else {
			t.Errorf("only wirefit fails %s: %s", name, reason)
		}
	}
	if ours.successes != successes || ours.successes < theirs.successes {
		t.Errorf("wirefit has %d successes and protobuf-go %d, want %d", ours.successes, theirs.successes, successes)
	}
}

// checkEngine checks which test messages are not handed to protobuf-go. For the
// others, the suite compares protobuf-go with itself.
func checkEngine(t *testing.T, testee string, want ...string) {
	t.Helper()
	list, err := exec.CommandContext(t.Context(), testee, "engine").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, list)
	}
	got := strings.Fields(strings.ReplaceAll(string(list), "protobuf_test_messages.", ""))
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("our engine runs %v, want %v", got, want)
	}
}
