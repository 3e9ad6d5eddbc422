package machine

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A shape lists the keys of a table's entries, oldest first, with a hash index
// over them. The table holds the value of entry i in its slot i.
//
// Tables that were given the same short strings in the same order share one
// immutable shape. Any other table owns a dictionary: a shape that grows in place.
// The entry of a short string never moves within a shape, so an instruction that
// names a field can cache the shape and the entry.
type shape struct {
	keys         []Value
	buckets      unsafe.Pointer      // of uint32: 0, or 1 + an entry; probed linearly
	filter       uint64              // has the filterBit of every short string key
	mask         uint32              // the number of buckets, less 1
	events       uint32              // a bit for each Event whose name is a key
	index        uint32              // 1 + the entry of "__index", or 0
	cursor       uint32              // the entry that next gave last, if no key was added since
	mark         uint32              // as docs/tables.md defines it
	epoch        uint8               // of the last marking that counted it
	shift        uint8               // 64 less the number of bits in mask
	eventEntries *[eventCount]uint32 // never changed in place, so shapes share it
	shared       *transitions        // nil in a dictionary
	state        *State
}

// transitions lead from a shared shape to those with one more key.
type transitions struct {
	latest *shape
	all    map[uint64]*shape // by the key's bits; nil while latest is the only one
}

const (
	noEntry   = 1<<32 - 1 // an empty bucket, less 1
	firstMark = 8
	// Dead entries with short string keys stay below this mark.
	keepingMark = 128

	maxSharedKeys = 64
	maxShapes     = 1 << 15
	// Keys that are computed may be data, which would make shapes without end.
	maxComputedKeys     = 24
	maxComputedBranches = 48
	maxComputedShapes   = 4096

	shapeSize = int(unsafe.Sizeof(shape{}))
	// entrySize is what a dictionary spends on an entry: a key and two buckets.
	entrySize = valueSize + 2*4
)

func powerOfTwo(atLeast uint32) uint32 { return 1 << bits.Len32(max(atLeast, 1)-1) }

func filterBit(key Value) uint64 { return 1 << (key.bits * hashMultiplier >> 58) }

// home takes the top bits of the product, as only they depend on all of the hash.
func (s *shape) home(hash uint64) uint32 { return uint32(hash * hashMultiplier >> (s.shift & 63)) }

func (s *shape) useBuckets(buckets []uint32) {
	s.buckets, s.mask = unsafe.Pointer(unsafe.SliceData(buckets)), uint32(len(buckets)-1)
	s.shift = uint8(bits.LeadingZeros64(uint64(s.mask)))
}

func (s *shape) bucket(i uint32) *uint32 { return (*uint32)(unsafe.Add(s.buckets, uintptr(i)*4)) }

func (s *shape) key(entry uint32) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.keys)), uintptr(entry)*valueSize))
}

func (s *shape) size() int64 { return int64(shapeSize + (cap(s.keys)+2)*entrySize) }

func (s *shape) count() uint32 { return uint32(len(s.keys)) }

// probe returns the bucket of a key, or the empty one where it belongs.
func (s *shape) probe(key Value) *uint32 {
	hash := key.bits
	if key.isLongString() {
		s.state.current.spendOn(key)
		hash = key.longHash()
	}
	for i := s.home(hash); ; i = (i + 1) & s.mask {
		bucket := s.bucket(i)
		if *bucket == 0 {
			return bucket
		}
		if other := s.key(*bucket - 1); other.bits == key.bits && (other.pointer == key.pointer || other.sameText(key)) {
			return bucket
		}
	}
}

// find returns a key's entry, which may be dead.
func (s *shape) find(key Value) (entry uint32, found bool) {
	bucket := *s.probe(key)
	return bucket - 1, bucket != 0
}

// reindex builds an index with room for a number of keys.
func (s *shape) reindex(room uint32) {
	if size := powerOfTwo(2 * max(room, 1)); s.buckets == nil || size != s.mask+1 {
		s.useBuckets(make([]uint32, size))
	} else {
		clear(unsafe.Slice((*uint32)(s.buckets), size))
	}
	for entry, key := range slices.Backward(s.keys) { // so that a key hides its dead entries
		i := s.home(key.bits)
		if key.isLongString() {
			i = s.home(key.longHash())
		}
		for *s.bucket(i) != 0 {
			i = (i + 1) & s.mask
		}
		*s.bucket(i) = uint32(entry) + 1
	}
}

// append adds a key for which there is room. A dead entry with that key is no longer found.
func (s *shape) append(key Value) {
	s.keys = append(s.keys, key)
	*s.probe(key), s.cursor = s.count(), s.count()-1
	s.note(s.count() - 1)
}

// note records an entry in the summaries of the keys.
func (s *shape) note(entry uint32) {
	key := s.key(entry)
	if !key.isShortString() {
		return
	}
	s.filter |= filterBit(*key)
	if event, isEvent := eventNamed(key.Str()); isEvent {
		entries := new([eventCount]uint32)
		if s.eventEntries != nil {
			*entries = *s.eventEntries
		}
		entries[event] = entry
		s.events, s.eventEntries = s.events|1<<event, entries
		switch event {
		case EventIndex:
			s.index = entry + 1
		case EventMode:
			s.state.mayBeWeak = true
		default:
		}
	}
}

// resetShapes also cuts the transitions, so that an old table keeps only its own shape.
func (s *State) resetShapes() {
	for _, old := range s.branched {
		*old = transitions{}
	}
	s.branched, s.shapeBytes = nil, 0
	s.emptyShape = &shape{mark: firstMark, shared: &transitions{}, state: s}
	s.emptyShape.reindex(0)
	s.shapes, s.computedShapes = 0, 0
}

// successor returns the shared shape with one more key, if it exists.
func (s *shape) successor(key Value) *shape {
	next := s.shared.latest
	if next == nil || next.key(s.count()).bits != key.bits {
		if next = s.shared.all[key.bits]; next == nil {
			return nil
		}
	}
	if !next.key(s.count()).sameKey(key) {
		return nil
	}
	return next
}

// with returns the shared shape that has one more key, a short string, or nil if
// the table had better become a dictionary.
func (s *shape) with(key Value, computed bool) *shape {
	if next := s.successor(key); next != nil {
		return next
	}
	state := s.state
	if len(s.keys) >= maxSharedKeys {
		return nil
	}
	if computed {
		if len(s.keys) >= maxComputedKeys || len(s.shared.all) >= maxComputedBranches || state.computedShapes >= maxComputedShapes {
			return nil
		}
		state.computedShapes++
	}
	if state.shapes++; state.shapes > maxShapes || state.shapeBytes > state.memoryLimit/8 {
		state.resetShapes() // the old ones last as long as their tables
	}
	return s.branch(key)
}

func (s *shape) branch(key Value) *shape {
	next := &shape{keys: s.keys, filter: s.filter, events: s.events, index: s.index, eventEntries: s.eventEntries, shared: &transitions{}, state: s.state}
	if first := s.shared.latest; first != nil {
		next.keys = s.keys[:len(s.keys):len(s.keys)] // only the first successor extends the array
		if s.shared.all == nil {
			s.shared.all = map[uint64]*shape{first.key(s.count()).bits: first}
		}
		s.shared.all[key.bits] = next
	} else {
		s.state.branched = append(s.state.branched, s.shared)
	}
	size := next.size()
	s.state.shapeBytes, s.state.used = s.state.shapeBytes+size, s.state.used+size
	s.shared.latest = next
	next.reindex(s.count() + 1)
	next.append(key)
	next.mark = max(firstMark, powerOfTwo(next.count()))
	return next
}

// dictionary returns a private copy of the shape, with room for a number of keys.
func (s *shape) dictionary(room uint32) *shape {
	s.state.allocate(shapeSize + int(room)*entrySize)
	var own *shape
	if room <= smallDictionary {
		block := &struct {
			shape
			keyRoom    [smallDictionary]Value
			bucketRoom [2 * smallDictionary]uint32
		}{}
		own, room = &block.shape, smallDictionary
		own.keys = block.keyRoom[:0]
		own.useBuckets(block.bucketRoom[:])
	} else {
		own = &shape{keys: make([]Value, 0, room)}
	}
	own.keys = append(own.keys, s.keys...)
	own.filter, own.events, own.index, own.eventEntries = s.filter, s.events, s.index, s.eventEntries
	own.mark, own.state = s.mark, s.state
	own.reindex(room)
	return own
}

// smallDictionary is how many keys fit in the same block as their shape.
const smallDictionary = 4
