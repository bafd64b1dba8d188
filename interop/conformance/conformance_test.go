//go:build interop

package conformance

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestAsPublished uses Google's messages as they are. Those with extension
// ranges are handed to protobuf-go.
func TestAsPublished(t *testing.T) {
	t.Parallel()
	testee := buildTestee(t, compileSuite(t), "interop,protolegacy")
	checkEngine(t, testee, "editions.proto3.TestAllTypesProto3", "proto3.TestAllTypesProto3")
	checkSuite(t, testee, 2827)
}

// TestWithoutExtensions removes the extensions, so that the proto2 and edition 2023 cases
// run on our engine too. Both codecs then treat an extension as an unknown field.
func TestWithoutExtensions(t *testing.T) {
	t.Parallel()
	testee := buildTestee(t, withoutExtensions(t, compileSuite(t)), "interop")
	checkEngine(t, testee,
		"editions.TestAllTypesEdition2023",
		"editions.proto2.TestAllTypesProto2", "editions.proto3.TestAllTypesProto3",
		"proto2.TestAllTypesProto2", "proto3.TestAllTypesProto3",
	)
	checkSuite(t, testee, 2828)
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
