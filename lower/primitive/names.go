package primitive

// The primitives that more than one pass knows by name.
const (
	Handler = "rt_handler" // gives the metamethod that its one key names, or nil
	Pace    = "rt_pace"    // counts one byte as allocated and freed
	Poll    = "rt_poll"    // is a whole safepoint in one compact call
)
