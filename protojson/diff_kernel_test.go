package protojson_test

import (
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
)

var flatMembers = []string{
	`"text":"a"`, `"large":"-12"`, `"child":{"small":1,"done":true}`, `"hash":"18446744073709551615"`, `"small":0`, `"left":"l"`, `"right":7`,
	`"count":null`, `"ratio":1.5`, `"done":false`, `"ids":["1",2,"3"]`, `"tags":["x","\n"]`, `"unknown":1`,
}

// The kernel keeps no set of the keys that it has read, and must still tell one that repeats
// from one that it has jumped over.
func TestEveryOrderOfThreeKeys(t *testing.T) {
	var texts []string
	for _, a := range flatMembers {
		for _, b := range flatMembers {
			for _, c := range flatMembers {
				texts = append(texts, "{"+a+","+b+","+c+"}"+strings.Repeat(" ", 32))
			}
		}
	}
	new(comparison).readAll(t, new(testpb.Flat), sample(texts, 0)...)
}

func TestEveryByteAtTheEndOfAWindow(t *testing.T) {
	valid := strings.Join(flatMembers[:6], ",") + `, "ratio" : 1.5e3,"done":true}`
	var texts []string
	for _, around := range [][2]string{
		{"{", valid}, {"{", `"text":"a","small":1,"text":"b"}`}, {`{"small":12`, `,}`}, {`{"small":12`, `3}`}, {"{", "}"},
		{`{"ids":["1",`, `"234",56,"-7"]}`}, {`{"tags":["a"`, `,"é","\u00e9" , "b"]}`}, {`{"tags":["a",`, `]}`},
	} {
		for back := range len(around[0]) + len(around[1]) + 2 {
			texts = append(texts, around[0]+strings.Repeat(" ", jsonwire.KernelWindow-back)+around[1])
		}
	}
	new(comparison).readAll(t, new(testpb.Flat), sample(texts, 0)...)
}
