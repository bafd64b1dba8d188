//go:build generated && !(go1.27 && goexperiment.jsonv2)

package benchmark

func jsonV2Rows() []row { return nil }
