//go:build !(go1.27 && goexperiment.jsonv2)

package json

import "github.com/wirefit/wirefit/internal/engine/mem"

// Before Go 1.27 nothing is written in place and there is no json/v2, so the code that serves
// both versions of the API never reaches the rest of these.

type encoderV2 struct{}

func (encoderV2) dismissGuest() {}

func canEncodeInPlace() bool { return false }

func encodeInPlace(*encoder, *encodePlan, mem.Pointer, int, int) int { panic(errDisagreement) }

func (encoderV2) inPlace(any, int) int { panic(errDisagreement) }

func (encoderV2) substitute(any, *mem.Type, int) int { panic(errDisagreement) }

func (encoderV2) spliceStrictly(outcome, *mem.Type, int, int) int { panic(errDisagreement) }

func errCycleV2() error { panic(errDisagreement) }

func writeError(error) error { panic(errDisagreement) }
