package primitive

// The primitives that more than one pass knows by name.
const (
	Handler  = "rt_handler"   // gives the metamethod that its one key names, or nil
	IsSame   = "rt_is_same"   // tests two values for identity
	LacksKey = "rt_lacks_key" // tests whether a value is a table with nothing of its own under a key
	Pace     = "rt_pace"      // counts one byte as allocated and freed
	Poll     = "rt_poll"      // is a whole safepoint in one compact call
)
