package stdlib

import (
	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/pattern"
)

// A patternCache keeps the patterns that a state compiled last. A new one takes
// over the memory of the one that it replaces, so a pattern that is used once allocates nothing.
type patternCache struct {
	sets  *[1 << patternSetBits][2]cachedPattern // the later used of each pair is first
	bytes int
}

type cachedPattern struct {
	source   machine.Value
	compiled *pattern.Pattern
	lent     bool // someone may use it after it is replaced
}

const (
	patternSetBits    = 7
	patternCacheBytes = 512 << 10
)

// borrow returns a compiled pattern that is good until the cache is next used.
func (c *patternCache) borrow(t *machine.Thread, source machine.Value) *pattern.Pattern {
	return c.find(t, source).compiled
}

// keep returns a compiled pattern that stays good.
func (c *patternCache) keep(t *machine.Thread, source machine.Value) *pattern.Pattern {
	cached := c.find(t, source)
	cached.lent = true
	return cached.compiled
}

func (c *patternCache) find(t *machine.Thread, source machine.Value) *cachedPattern {
	if c.sets == nil || c.bytes > patternCacheBytes {
		*c = patternCache{sets: new([1 << patternSetBits][2]cachedPattern)}
	}
	set := &c.sets[source.Hash()>>(64-patternSetBits)]
	if set[0].source == source {
		return &set[0]
	}
	if !set[0].source.RawEqual(source) {
		if !set[1].source.RawEqual(source) {
			c.replace(t, &set[1], source)
		}
		set[0], set[1] = set[1], set[0]
	}
	return &set[0]
}

func (c *patternCache) replace(t *machine.Thread, cached *cachedPattern, source machine.Value) {
	t.Reserve(len(source.Str()) * pattern.BytesPerSourceByte)
	compiled := cached.compiled
	if compiled != nil {
		c.bytes -= compiled.Size() + len(cached.source.Str())
	}
	if compiled == nil || cached.lent {
		compiled = new(pattern.Pattern)
	}
	compiled.Compile(source.Str())
	c.bytes += compiled.Size() + len(source.Str())
	*cached = cachedPattern{source: source, compiled: compiled}
}
