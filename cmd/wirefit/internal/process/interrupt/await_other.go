//go:build !linux

package interrupt

import "context"

func awaitDelivery(ctx context.Context) { pause(ctx) }
