package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

// architectures are the values of GOARCH.
var architectures = []string{
	"amd64", "arm64", "386", "arm", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc64", "ppc64le", "riscv64", "s390x", "wasm",
}

var lossKinds = oneOf("kind", loss.Kinds()...)

// adviceFlags describe the service that a verdict is for.
type adviceFlags struct {
	options  bench.Advice
	cpuShare fraction
	given    func(flag string) bool
}

func (f *adviceFlags) register(cmd *cobra.Command) {
	needs, service, prices := &f.options.Needs, &f.options.Service, advise.DefaultPrices()
	f.given = cmd.Flags().Changed
	commonGroup.declare(cmd, func(*pflag.FlagSet) {
		uses := oneOf("use", advise.Uses()...)
		uses.flag(cmd, &needs.Use, "use", "advise for this `use`: "+uses.String())
	})
	adviceGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&needs.CrossLanguage, "cross-language", false, "programs in other languages read the messages")
		flags.BoolVar(&needs.Readable, "readable", false, "people must be able to read the messages")
		flags.BoolVar(&needs.NoCodegen, "no-codegen", false, "rule out codecs that need generated code")
		flags.BoolVar(&needs.NoUnsafe, "no-unsafe", false, "rule out codecs that use package unsafe")
		flags.BoolVar(&needs.Strict, "strict", false, "rule out whatever is less exact than the current codec, even on edge values")
		lossKinds.listFlag(cmd, &needs.Accept, "accept", "these `kinds` of loss do not count against a codec or a format: "+lossKinds.String())
		oneOf("architecture", architectures...).flag(cmd, &needs.Arch, "arch", "the service runs on this `GOARCH`")
	})
	savingsGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.Var(&f.cpuShare, "cpu-share", "the current codec takes this `share` of the service's CPU, such as 60%")
		flags.StringVar(&f.options.ProfileFile, "profile", "", "take that share, and the mix of reads and writes, from this CPU profile `file`")
		flags.Float64Var(&service.Rate, "rate", 0, "the service handles `n` messages a second")
		flags.Float64Var(&service.Prices.CoreHour, "price-core", prices.CoreHour, "with --rate, a core costs this many `dollars` an hour")
		flags.Float64Var(&service.Prices.Gigabyte, "price-gb", prices.Gigabyte, "with --rate, sending a gigabyte costs this many `dollars`")
		flags.Float64Var(&service.Prices.LinkMbps, "link-mbps", prices.LinkMbps, "with --rate, the link carries `n` Mbit/s")
	})
}

// advice checks the flags, and returns them.
func (f *adviceFlags) advice() (bench.Advice, error) {
	o := f.options
	o.Service.CPUShare = f.cpuShare.value
	switch {
	case f.cpuShare.set && o.ProfileFile != "":
		return o, errors.New("give --cpu-share or --profile, not both")
	case f.cpuShare.set && (f.cpuShare.value == 0 || f.cpuShare.value > 1):
		return o, errors.New("--cpu-share must be above 0% and at most 100%")
	}
	return o, f.checkTraffic()
}

// givenAdviceFlag names one of the advice flags that were given, if any.
func givenAdviceFlag(flags *pflag.FlagSet) (name string) {
	flags.Visit(func(f *pflag.Flag) {
		if group := groupOf(f); f.Name == "use" || group == adviceGroup || group == savingsGroup {
			name = f.Name
		}
	})
	return name
}

func (f *adviceFlags) checkTraffic() error {
	const most = 1e12
	prices := f.options.Service.Prices
	for _, number := range []struct {
		flag         string
		value, least float64
	}{
		{"rate", f.options.Service.Rate, 1e-6}, {"link-mbps", prices.LinkMbps, 1e-6},
		{"price-core", prices.CoreHour, 0}, {"price-gb", prices.Gigabyte, 0},
	} {
		switch inRange := number.value >= number.least && number.value <= most; { // which NaN is not
		case !f.given(number.flag):
		case !inRange:
			return fmt.Errorf("--%s must be from %g to %g", number.flag, number.least, most)
		case !f.given("rate"):
			return fmt.Errorf("--%s has no effect without --rate", number.flag)
		}
	}
	return nil
}

// A fraction is a flag that is written as 60% or 0.6.
type fraction struct {
	value float64
	set   bool
}

func (f *fraction) Set(text string) error {
	digits, isPercent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	switch inRange := value >= 0 && value < 1e6; { // which NaN is not
	case err != nil || !inRange:
		return errors.New("write it as a percentage, such as 10%")
	case isPercent:
		value /= 100
	case value >= 1:
		return fmt.Errorf("write %s%% if it is a percentage", digits)
	}
	f.value, f.set = value, true
	return nil
}

func (f *fraction) String() string {
	if !f.set {
		return ""
	}
	return fmt.Sprintf("%.6g%%", 100*f.value)
}

func (*fraction) Type() string { return "percent" }
