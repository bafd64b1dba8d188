package calls

import (
	"go/types"
	"regexp"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// generators are the methods that tools write. Where their names are common ones, the type must
// also have the method proof.
var generators = []struct {
	codec, format string
	methods       *regexp.Regexp
	proof         string
}{
	{"vtprotobuf", codecs.Protobuf, regexp.MustCompile(`^(Marshal(|To|ToSizedBuffer)VT(|Strict)|UnmarshalVT(|Unsafe))$`), ""},
	{"msgp", codecs.MessagePack, regexp.MustCompile(`^(Marshal|Unmarshal|Encode|Decode)Msg$`), ""},
	{"easyjson", codecs.JSON, regexp.MustCompile(`^(Marshal|Unmarshal)(|Easy)JSON$`), "MarshalEasyJSON"},
	{"gogo", codecs.Protobuf, regexp.MustCompile(`^(Marshal(|To|ToSizedBuffer)|Unmarshal)$`), "ProtoMessage"},
}

// generatedSymbol matches those of them that a profile shows by their names alone.
var generatedSymbol = regexp.MustCompile(`\.((Marshal\w*|Unmarshal)VT\w*|(Marshal|Unmarshal|Encode|Decode)Msg|MarshalToSizedBuffer|easyjson\w+)$`)

func generated(fn *types.Func) (Role, bool) {
	receiver := fn.Signature().Recv()
	if receiver == nil {
		return Role{}, false
	}
	for _, g := range generators {
		if !g.methods.MatchString(fn.Name()) {
			continue
		}
		if proof, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, nil, g.proof); proof == nil && g.proof != "" {
			continue
		}
		role := Role{Codec: g.codec, Format: g.format, Operation: result.Encode, Value: Receiver}
		if strings.HasPrefix(fn.Name(), "Unmarshal") || strings.HasPrefix(fn.Name(), "Decode") {
			role.Operation = result.Decode
		}
		return role, true
	}
	return Role{}, false
}
