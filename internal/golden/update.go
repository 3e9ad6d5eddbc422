//go:build update

package golden

func init() { updating = true }
