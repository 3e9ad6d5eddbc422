package pattern

// byteSet has bit b%64 of word b/64 set for each member b.
type byteSet [4]uint64

func (s *byteSet) has(b byte) bool { return s[b>>6]&(1<<(b&63)) != 0 }

func (s *byteSet) add(b byte) { s[b>>6] |= 1 << (b & 63) }

func (s *byteSet) addRange(low, high byte) {
	for b := int(low); b <= int(high); b++ {
		s.add(byte(b))
	}
}

func (s *byteSet) addAll(other byteSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *byteSet) complement() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func (s *byteSet) overlaps(other *byteSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

// span returns how many bytes at the start of text are members.
func (s *byteSet) span(text string) int {
	for i := range len(text) {
		if !s.has(text[i]) {
			return i
		}
	}
	return len(text)
}

// index returns the position of the first member in text, or its length.
func (s *byteSet) index(text string) int {
	for i := range len(text) {
		if s.has(text[i]) {
			return i
		}
	}
	return len(text)
}

func everyByte() byteSet { return new(byteSet).complement() }

func singleton(b byte) (set byteSet) {
	set.add(b)
	return set
}

// The classes of the C locale. Letters lie in the second word.
const (
	digitBits    = 0x3ff << '0'
	upperBits    = 0x3ffffff << ('A' - 64)
	lowerBits    = 0x3ffffff << ('a' - 64)
	hexBits      = 0x3f<<('A'-64) | 0x3f<<('a'-64)
	spaceBits    = 0x1f<<'\t' | 1<<' '
	graphicLow   = 0x7fffffff << '!'
	graphicHigh  = 1<<63 - 1
	controlsLow  = 1<<' ' - 1
	controlsHigh = 1 << 63
)

// escapedSet returns what '%' followed by b stands for, and whether that is a class rather than b itself.
func escapedSet(b byte) (set byteSet, isClass bool) {
	switch b | 0x20 {
	case 'a':
		set = byteSet{0, upperBits | lowerBits}
	case 'c':
		set = byteSet{controlsLow, controlsHigh}
	case 'd':
		set = byteSet{digitBits}
	case 'g':
		set = byteSet{graphicLow, graphicHigh}
	case 'l':
		set = byteSet{0, lowerBits}
	case 'p':
		set = byteSet{graphicLow &^ digitBits, graphicHigh &^ (upperBits | lowerBits)}
	case 's':
		set = byteSet{spaceBits}
	case 'u':
		set = byteSet{0, upperBits}
	case 'w':
		set = byteSet{digitBits, upperBits | lowerBits}
	case 'x':
		set = byteSet{digitBits, hexBits}
	case 'z':
		set = singleton(0)
	default:
		return singleton(b), false
	}
	if b < 'a' {
		set = set.complement()
	}
	return set, true
}
