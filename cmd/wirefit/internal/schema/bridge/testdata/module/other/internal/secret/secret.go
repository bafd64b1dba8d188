// Package secret cannot be imported by a bridge.
package secret

type Seal struct{ Marks []Mark }

type Mark uint16
