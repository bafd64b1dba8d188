package load

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

type Account = result.Counts

const BendFactor = result.BendFactor

type Broker = result.Broker

var BrokerNames = result.BrokerNames

type BrokerRow = result.BrokerRow

const ByClient = result.ByClient
const ByNeither = result.ByNeither
const ByServer = result.ByServer

type CallRow = result.CallRow
type Calls = result.Calls
type Cost = result.Cost

const EnoughForP99 = result.EnoughForP99
const EnoughForP999 = result.EnoughForP999

type Flow = result.Flow

const GRPC = codecs.GRPC

type Gain = result.Gain

const Get = result.RedisGet
const HTTP = codecs.HTTP
const Kafka = codecs.Kafka

type Latency = result.Latency
type Limit = result.Bottleneck

var Parse = result.ParseLoad

type Plan = result.LoadPlan

const Redis = codecs.Redis

type Result = result.Load

const Set = result.RedisSet

type Side = result.Side
type Step = result.Step
type Subject = result.Subject

const Uncompressed = result.Uncompressed
const Version = result.Version
const Zstd = result.Zstd
