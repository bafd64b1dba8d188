// Package wirefitjsonv2 adapts wirefit/json/v2. Like that, it is empty before Go 1.27.
package wirefitjsonv2
