package advise

import "github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"

const Decode = result.Decode

var Departures = Deviations

const Encode = result.Encode

var MeasureNoise = result.MeasureNoise
var NewRace = RankGetters

type Noise = result.Noise
type Operation = result.Operation
type Race = GetterRanking

const RoundTrip = result.RoundTrip
