package sweep

import "github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"

type Cliff = result.Cliff

const CliffFactor = result.CliffFactor

type Cost = result.PointCost
type Course = result.Trend
type Dimension = result.Dimension
type Line = result.Line

var Parse = result.ParseSweep

type Point = result.Point
type Range = result.Range
type Result = result.Sweep

const Version = result.Version
