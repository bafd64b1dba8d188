package lab

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

const Baseline = codecs.Baseline
const CBOR = codecs.CBOR

type Change = result.Change

const Changed = result.Changed

type Codec = codecs.Codec

var Codecs = codecs.All

type Compression = result.Compression

const Confidence = result.Confidence
const Convert = result.Convert
const Crash = result.Crash
const DefaultLiveHeap = result.DefaultLiveHeap

type Edge = result.Edge
type Estimate = result.Estimate
type Exchange = result.Exchange

const Failed = result.Failed

type Field = codecs.Filter
type Figures = result.Figures
type Findings = result.Findings

const GCForced = result.GCForced
const GCOff = result.GCOff

var Getters = codecs.Getters

const Gob = codecs.Gob
const Handler = result.Handler
const JSON = codecs.JSON

type Limits = result.Limits
type Measurement = result.Measurement

const MessagePack = codecs.MessagePack

type Mode = result.Mode

var Names = codecs.Names
var NewEstimate = result.NewEstimate

const OK = result.OK
const Order = result.Order

type Packed = result.Packed

const Parallel = result.Parallel
const Plain = result.Plain
const Presence = result.Presence

type Profile = result.Profile

const ProtoJSON = codecs.ProtoJSON
const Protobuf = codecs.Protobuf
const ProtobufGo = codecs.ProtobufGo
const Refusal = result.Refusal

type Result = result.Run

const Reuse = result.Reuse

var Select = codecs.Select

type Setting = result.Setting

const Skipped = result.Skipped
const Spelling = result.Spelling

type Status = result.Status

const Stream = result.Stream

var Suite = codecs.Suite

type Validation = result.Validation

const Value = result.Value

type Vectors = codecs.Vectors

const VectorsNone = codecs.VectorsNone
const VectorsOff = codecs.VectorsOff
const VectorsOffVerified = codecs.VectorsOffVerified
const VectorsOn = codecs.VectorsOn
const VectorsSSE = codecs.VectorsSSE

type WorkloadResult = result.Workload

const ZeroCopy = result.ZeroCopy

type Kind = result.Kind
