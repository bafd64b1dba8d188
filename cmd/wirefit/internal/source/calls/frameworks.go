package calls

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// The frameworks.
const (
	Gin  = "Gin"
	Echo = "Echo"
)

const (
	ginPath  = "github.com/gin-gonic/gin"
	echoPath = "github.com/labstack/echo"
)

// helper describes a function of Gin or Echo, as they are by default: with encoding/json.
func helper(fn *types.Func) (Role, bool) {
	values := valueParameters(fn.Signature())
	if len(values) == 0 {
		return Role{}, false
	}
	role := Role{Codec: codecs.Baseline, Format: codecs.JSON, Operation: result.Decode, Value: values[0]}
	switch withoutVersion(fn.Pkg().Path()) {
	case ginPath:
		role.Framework = Gin
	case echoPath:
		role.Framework = Echo
		for _, i := range values { // a Context is an interface too
			if fn.Signature().Params().At(i).Type().Underlying().(*types.Interface).Empty() {
				role.Value = i
			}
		}
	default:
		return Role{}, false
	}
	switch fn.Name() {
	case "JSON", "JSONP", "JSONPretty", "IndentedJSON", "SecureJSON", "AsciiJSON", "PureJSON", "AbortWithStatusJSON", "AbortWithStatusPureJSON":
		role.Operation = result.Encode
	case "ProtoBuf":
		role.Codec, role.Format, role.Operation = codecs.ProtobufGo, codecs.Protobuf, result.Encode
	case "BindJSON", "ShouldBindJSON", "ShouldBindBodyWithJSON":
	case "Bind", "BindBody", "ShouldBind", "BindWith", "MustBindWith", "ShouldBindWith", "ShouldBindBodyWith":
		role.ByContentType = true
	default:
		return Role{}, false
	}
	return role, true
}

// In completes the role with the binding that a call of Gin's names. It reports false if that is
// no codec, such as a form. The call may be nil.
func (r Role) In(info *types.Info, call *ast.CallExpr) (Role, bool) {
	if r.Framework != Gin || !r.ByContentType || call == nil || len(call.Args) != 2 {
		return r, true
	}
	_, binding := Referent(info, call.Args[1])
	if binding == nil || binding.Pkg() == nil || !strings.HasPrefix(binding.Pkg().Path(), ginPath) {
		return r, true
	}
	r.ByContentType = false
	if binding.Name() == "ProtoBuf" {
		r.Codec, r.Format = codecs.ProtobufGo, codecs.Protobuf
		return r, true
	}
	return r, binding.Name() == "JSON"
}
