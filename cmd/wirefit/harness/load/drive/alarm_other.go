//go:build !linux

package drive

import "time"

// An alarm is Go's own timer here. What it oversleeps shows in [Tally.Lags].
type alarm struct{}

func newAlarm() alarm { return alarm{} }

func (alarm) sleep(d time.Duration) { time.Sleep(d) }

func (alarm) close() {}
