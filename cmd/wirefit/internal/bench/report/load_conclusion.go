package report

import (
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
)

var transportNames = map[string]string{load.HTTP: "HTTP", load.GRPC: "gRPC"}

// conclusion says how much of each codec's gain is left in the server. The headline is
// about the first sound row, which is the smallest change, and not about the best.
func (c callReport) conclusion() (headline string, blocks []block) {
	gains := c.Result.Gains()
	if len(gains) == 0 {
		return "", nil
	}
	headline = "Every comparison has a side that changed data or had faults, so none wins."
	if i := slices.IndexFunc(gains, func(g load.Gain) bool { return !g.Flawed }); i >= 0 {
		headline = gainText(gains[i])
	}
	g := callGrid().with(names, "against").with(numbers, "codec alone", "in the server", "throughput", "survives")
	for _, gain := range gains {
		server, survives, look := times(gain.Server), "-", plain
		if share, ok := gain.Survives(); ok {
			survives = fmt.Sprintf("%.0f%%", 100*share)
		}
		if gain.Tied {
			server = "tied"
		}
		if gain.Flawed {
			look = yellow
		}
		g.Rows = append(g.Rows, row{look, []string{
			gain.Via, loadName(gain.Subject, gain.Flawed), gain.Against, times(gain.Alone), server, known(gain.Peak, times), survives,
		}})
	}
	blocks = []block{c.sameCodec(), g, note("Speeds are by CPU time; below 1x is slower. What survives is the share of its CPU that the server " +
		"saves, over the share that the codec saves alone. This server does nothing else, so a real one keeps less.")}
	return headline, slices.DeleteFunc(blocks, func(b block) bool { return b == nil })
}

func gainText(g load.Gain) string {
	text := fmt.Sprintf("Alone, %s is %s as fast as %s. ", g.Codec, times(g.Alone), g.Against)
	server := "In the " + transportNames[g.Via] + " server"
	switch share, survives := g.Survives(); {
	case survives:
		return text + fmt.Sprintf("%s it saves %.0f%% of the CPU, so %.0f%% of the gain survives.", server, 100*(1-1/g.Server), 100*share)
	case g.Tied:
		return text + server + " the two cannot be told apart."
	case g.Server > 1:
		return text + fmt.Sprintf("%s it saves %.0f%% of the CPU.", server, 100*(1-1/g.Server))
	}
	return text + fmt.Sprintf("%s it loses, with %.0f%% more CPU.", server, 100*(1/g.Server-1))
}

// sameCodec compares the transports by the codec that stands on both.
func (c callReport) sameCodec() block {
	for i, a := range c.timed {
		for _, b := range c.timed[i+1:] {
			if a.Codec != b.Codec || !a.Served() || !b.Served() {
				continue
			}
			tie := ""
			if a.Steady.ServerCPU.Ties(b.Steady.ServerCPU) {
				tie = ", which is a tie"
			}
			return paragraph(fmt.Sprintf("With %s on both, a request costs the server %s over %s and %s over %s%s. The codec alone takes %s.",
				a.Codec, duration(a.Steady.ServerCPU.Mean), transportNames[a.Via], duration(b.Steady.ServerCPU.Mean), transportNames[b.Via],
				tie, known(c.Result.AloneCPU(a.Codec), duration)))
		}
	}
	return nil
}
