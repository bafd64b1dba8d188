package realtypes

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gogo/protobuf/types"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/wirefit/wirefit/httpcodec"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

func newPod() *core.Pod {
	return &core.Pod{
		ObjectMeta: meta.ObjectMeta{Name: "web", Labels: map[string]string{"a": "1", "b": "2"}, CreationTimestamp: meta.NewTime(time.Unix(1772366400, 0))},
		Spec: core.PodSpec{
			Volumes: []core.Volume{{Name: "scratch", VolumeSource: core.VolumeSource{EmptyDir: &core.EmptyDirVolumeSource{}}}},
			Containers: []core.Container{{
				Name:          "server",
				Resources:     core.ResourceRequirements{Limits: core.ResourceList{"cpu": resource.MustParse("500m")}},
				LivenessProbe: &core.Probe{ProbeHandler: core.ProbeHandler{HTTPGet: &core.HTTPGetAction{Port: intstr.FromString("http")}}},
			}},
		},
	}
}

func TestPodMatchesGeneratedCode(t *testing.T) {
	want := must(newPod().Marshal())
	if got, err := proto.Marshal(newPod()); !bytes.Equal(got, want) {
		t.Errorf("got %x, %v\nwant %x", got, err, want)
	}
	reused := &core.Pod{Status: core.PodStatus{Reason: "stale"}}
	if err := proto.Unmarshal(want, reused); err != nil || !bytes.Equal(must(reused.Marshal()), want) {
		t.Errorf("got %v, %v", reused, err)
	}

	type event struct {
		Pods []core.Pod `protobuf:"1"`
	}
	sent, got := event{[]core.Pod{*newPod()}}, event{}
	if err := proto.Unmarshal(must(proto.Marshal(sent)), &got); err != nil {
		t.Fatal(err)
	}
	sameJSON(t, "in a plain struct", got, sent)
}

func TestMessagePackRejectsAPodThatWouldLoseData(t *testing.T) {
	data, err := msgpack.Marshal(newPod())
	if e, ok := errors.AsType[*msgpack.UnsupportedTypeError](err); !ok || !strings.HasSuffix(e.Field, `limits["cpu"]`) {
		t.Errorf("got %x, %v", data, err)
	}
}

func TestAPodOverHTTP(t *testing.T) {
	for format, want := range map[httpcodec.Format]string{httpcodec.Protobuf: "application/protobuf", httpcodec.MessagePack: "application/json"} {
		got, contentType := echo(t, format, newPod())
		if sameJSON(t, string(format), got, newPod()); contentType != want {
			t.Errorf("%s was sent as %s", format, contentType)
		}
	}
}

func TestLimitsApplyToMessagesWithUnmarshalMethods(t *testing.T) {
	codec := must(proto.New(proto.Config{MaxMemory: 1 << 20}))
	for _, target := range []any{new(core.PodSpec), new(types.Type)} {
		err := codec.Unmarshal(bytes.Repeat([]byte("\x12\x00"), 100_000), target)
		if e, ok := errors.AsType[*proto.LimitError](err); !ok || e.Limit != "MaxMemory" {
			t.Errorf("%T: %v", target, err)
		}
	}
}

func TestHTTPDropsUnknownFieldsOfGogoMessages(t *testing.T) {
	type holder struct {
		At *types.Timestamp `protobuf:"1"`
	}
	got := &holder{&types.Timestamp{Seconds: 1, XXX_unrecognized: []byte("\x18\x01")}}
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Accept", "application/protobuf, application/json;q=0.5")
	if err := httpcodec.Write(w, r, http.StatusOK, got); err != nil || w.Body.String() != `{"At":{"seconds":1}}` {
		t.Errorf("got %q, %v", w.Body, err)
	}
	r = httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(must(proto.Marshal(got))))
	r.Header.Set("Content-Type", "application/protobuf")
	if read := new(holder); httpcodec.Read(w, r, read) != nil || read.At.Seconds != 1 || read.At.XXX_unrecognized != nil {
		t.Errorf("read %+v", read.At)
	}
}
