package suggest

import (
	"strings"
	"testing"
)

func TestNear(t *testing.T) {
	known := []string{"json", "proto", "msgpack", "on", "off", "sonic", "sonic-default", "wirefit/json", "Order", "OrderLine"}
	for typed, want := range map[string]string{
		"jsno": "json", "JSON": "json wirefit/json", "protobuf": "proto", "msgpck": "msgpack", "sonik": "sonic", "ON": "on",
		"wirefit": "wirefit/json", "order": "Order OrderLine", "xml": "", "x": "", "": "", "名字": "",
	} {
		if got := strings.Join(Near(typed, known), " "); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestUnknown(t *testing.T) {
	for typed, want := range map[string]string{
		"jsno": `unknown format "jsno"; did you mean json? The formats are json, proto`,
		"xml":  `unknown format "xml"; the formats are json, proto`,
	} {
		if got := Unknown("format", typed, []string{"json", "proto"}).Error(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
