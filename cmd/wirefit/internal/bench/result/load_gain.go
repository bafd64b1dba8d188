package result

// A Gain compares a row with the usual codec on the same transport. Above 1, the row
// is the faster.
type Gain struct {
	Subject
	Against string `json:"against"`
	// Alone is the ratio of CPU time for one decode and one encode, with no transport.
	Alone float64 `json:"alone"`
	// Server is the ratio of the server's CPU time per request, at the steady rate.
	Server float64 `json:"server"`
	Tied   bool    `json:"tied"` // the rounds cannot tell the two servers apart
	// Peak is the ratio of throughput, or 0 if that was not measured.
	Peak float64 `json:"peak,omitempty"`
	// Flawed marks a comparison in which a side changed data or had faults.
	Flawed bool `json:"flawed,omitempty"`
}

// Survives is the share of CPU that the server saves, over the share that the codec
// saves alone. It has a meaning only if both save some.
func (g Gain) Survives() (share float64, ok bool) {
	if g.Tied || g.Alone <= 1 || g.Server <= 1 {
		return 0, false
	}
	return min(1, (1-1/g.Server)/(1-1/g.Alone)), true
}

// Gains compares every row of the calls that can be compared.
func (r *Load) Gains() []Gain {
	if r.Calls == nil {
		return nil
	}
	var gains []Gain
	var usual CallRow
	for _, row := range r.Calls.Rows {
		if row.Via != usual.Via {
			usual = row
			continue
		}
		before, after := r.AloneCPU(usual.Codec), r.AloneCPU(row.Codec)
		if !usual.Served() || !row.Served() || before == 0 || after == 0 {
			continue
		}
		g := Gain{
			Subject: row.Subject, Against: usual.Codec, Alone: before / after,
			Server: usual.Steady.ServerCPU.Mean / row.Steady.ServerCPU.Mean, Tied: usual.Steady.ServerCPU.Ties(row.Steady.ServerCPU),
			Flawed: usual.Flawed() || row.Flawed(),
		}
		if usual.Peak != nil && row.Peak != nil && usual.Peak.Throughput.Median > 0 {
			g.Peak = row.Peak.Throughput.Median / usual.Peak.Throughput.Median
		}
		gains = append(gains, g)
	}
	return gains
}

// AloneCPU is a codec's time for one decode and one encode by itself, or 0.
func (r *Load) AloneCPU(codec string) float64 {
	m, _ := r.Alone.Codec(codec)
	if m.Encode == nil || m.Decode == nil {
		return 0
	}
	return RoundTrip.CPU(m).Median
}

// Served reports whether the row's server has a CPU time at the steady rate.
func (c CallRow) Served() bool {
	return c.Steady != nil && c.Steady.Done > 0 && c.Steady.ServerCPU.Mean > 0
}

// All lists the row's steps: the steady one, the peak and the rising ones.
func (c CallRow) All() []Step {
	var steps []Step
	for _, s := range []*Step{c.Steady, c.Peak} {
		if s != nil {
			steps = append(steps, *s)
		}
	}
	return append(steps, c.Steps...)
}

// Faults counts the errors and wrong responses of all steps.
func (c CallRow) Faults() (errors, wrong int) {
	for _, s := range c.All() {
		errors, wrong = errors+s.Errors, wrong+s.Wrong
	}
	return errors, wrong
}

// Flawed reports whether the row changed data or had faults, and so cannot win.
func (c CallRow) Flawed() bool {
	errors, wrong := c.Faults()
	return c.Status != OK || errors+wrong > 0
}
