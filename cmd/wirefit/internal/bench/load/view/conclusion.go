package view

import (
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

var transportNames = map[string]string{codecs.HTTP: "HTTP", codecs.GRPC: "gRPC", codecs.Connect: "Connect"}

// conclusion says how much of each codec's gain is left in the server. The headline is
// about the first row without faults, which is the smallest change, and not about the best.
func (c callReport) conclusion() (headline string, blocks []render.Block) {
	gains := c.Result.Gains()
	if len(gains) == 0 {
		return "", nil
	}
	headline = "Every comparison has a side that changed data or had faults, so none wins."
	if i := slices.IndexFunc(gains, func(g result.Gain) bool { return !g.Flawed }); i >= 0 {
		headline = gainText(gains[i])
	}
	g := callTable().With(render.Names, "against").With(render.Numbers, "codec alone", "in the server", "throughput", "survives")
	for _, gain := range gains {
		server, survives, style := text.Times(gain.Server), "-", render.Plain
		if share, ok := gain.Survives(); ok {
			survives = fmt.Sprintf("%.0f%%", 100*share)
		}
		if gain.Tied {
			server = "tied"
		}
		if gain.Flawed {
			style = render.Caution
		}
		g.Rows = append(g.Rows, render.Row{Style: style, Cells: []string{
			gain.Via, rowName(gain.Subject, gain.Flawed), gain.Against, text.Times(gain.Alone), server, text.Known(gain.Peak, text.Times), survives,
		}})
	}
	blocks = []render.Block{c.sameCodec(), g, render.Note("Speeds are by CPU time; below 1x is slower. What survives is the share of its CPU that the server " +
		"saves, over the share that the codec saves alone. This server does nothing else, so a real one keeps less.")}
	return headline, slices.DeleteFunc(blocks, func(b render.Block) bool { return b == nil })
}

func gainText(g result.Gain) string {
	line := fmt.Sprintf("Alone, %s is %s as fast as %s. ", g.Codec, text.Times(g.Alone), g.Against)
	server := "In the " + transportNames[g.Via] + " server"
	switch share, survives := g.Survives(); {
	case survives:
		return line + fmt.Sprintf("%s it saves %.0f%% of the CPU, so %.0f%% of the gain survives.", server, 100*(1-1/g.Server), 100*share)
	case g.Tied:
		return line + server + " the two cannot be told apart."
	case g.Server > 1:
		return line + fmt.Sprintf("%s it saves %.0f%% of the CPU.", server, 100*(1-1/g.Server))
	}
	return line + fmt.Sprintf("%s it loses, with %.0f%% more CPU.", server, 100*(1/g.Server-1))
}

// sameCodec compares the transports by the codec that ran on both.
func (c callReport) sameCodec() render.Block {
	for i, a := range c.timed {
		for _, b := range c.timed[i+1:] {
			if a.Codec != b.Codec || !a.Served() || !b.Served() {
				continue
			}
			tie := ""
			if a.Steady.ServerCPU.Ties(b.Steady.ServerCPU) {
				tie = ", which is a tie"
			}
			return render.Paragraph(fmt.Sprintf("With %s on both, a request costs the server %s over %s and %s over %s%s. The codec alone takes %s.",
				a.Codec, text.Duration(a.Steady.ServerCPU.Mean), transportNames[a.Via], text.Duration(b.Steady.ServerCPU.Mean), transportNames[b.Via],
				tie, text.Known(c.Result.AloneCPU(a.Codec), text.Duration)))
		}
	}
	return nil
}
