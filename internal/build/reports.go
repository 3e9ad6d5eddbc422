package build

import "github.com/neap-lua/neap/internal/native"

// Explain reports what the ownership pass decides for a program and its modules.
func Explain(options Options) (*native.Explanation, error) {
	bundle, err := discover(options, nil)
	if err != nil {
		return nil, err
	}
	return native.Explain(bundle.Program, nativeOptions(bundle, options))
}

// dumpNative returns a program and its modules as a stage of the native back end leaves them.
func dumpNative(stage string, options Options) (string, error) {
	bundle, err := discover(options, nil)
	if err != nil {
		return "", err
	}
	return native.Dump(bundle.Program, stage, nativeOptions(bundle, options))
}
