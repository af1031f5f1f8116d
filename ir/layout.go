package ir

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A layout is what a module's data layout says about addresses and the sizes of types.
type layout struct {
	// complete is set if the module spells out its layout. Otherwise LLVM takes one from the
	// target, and only what all such layouts agree on is known.
	complete bool
	// aging is set if LLVM may bring the layout up to date as it reads it, which realigns the wide scalars.
	aging bool
	// little is set if the machine is little-endian, unless the module's own layout says otherwise.
	little bool

	pointers   map[uint64]pointerLayout // by address space
	ints       []alignedWidth           // by rising width
	floats     map[uint64]uint64        // alignment by width
	vectors    map[uint64]uint64        // alignment by width
	aggregates uint64                   // the least alignment of a struct
}

type alignedWidth struct{ bits, align uint64 }

// A pointerLayout describes the pointers of one address space.
type pointerLayout struct {
	extent
	// addressBits is the width of an address, or 0 if a pointer is more than an integer address.
	addressBits uint32
}

// An extent is the space that a type takes in an array, and its alignment, in bytes.
// The zero extent stands for one that is not known.
type extent struct{ size, align uint64 }

var wideArchitectures = []string{
	"x86_64", "amd64", "aarch64", "arm64", "riscv64", "amdgcn", "nvptx64", "powerpc64", "powerpc64le", "s390x",
	"loongarch64", "wasm64",
}

// hasWidePointers reports whether a triple surely has 64-bit pointers, as LLVM's default layout does.
func hasWidePointers(triple string) bool {
	isILP32 := strings.HasSuffix(triple, "32")
	return triple == "" || slices.Contains(wideArchitectures, architectureOf(triple)) && !isILP32
}

// isLittleEndian reports whether a triple is surely little-endian, as LLVM's default layout is.
func isLittleEndian(triple string) bool {
	architecture := architectureOf(triple)
	return hasWidePointers(triple) && architecture != "powerpc64" && architecture != "s390x"
}

// IsLittleEndian reports whether the module is known to be little-endian, by its layout or else by its triple.
func (m *Module) IsLittleEndian() bool { return m.layout.little && !isBigEndian(m.DataLayout) }

func isBigEndian(layout string) bool {
	return strings.HasPrefix(layout, "E") || strings.Contains(layout, "-E")
}

func architectureOf(triple string) string {
	architecture, _, _ := strings.Cut(triple, "-")
	return architecture
}

// ForTriple returns the same module, measured for the target that it will be compiled for, whichever
// it names. An empty triple changes nothing.
func (m *Module) ForTriple(triple string) *Module {
	if triple == "" {
		return m
	}
	retargeted := *m
	retargeted.setLayout(m.layoutFor(triple))
	return &retargeted
}

// layoutFor returns what is known when the module is compiled for a triple. llc then puts the target's
// layout in place of the module's, and opt does not, so for another machine only what both agree on counts.
func (m *Module) layoutFor(triple string) *layout {
	isWide := hasWidePointers(triple)
	isOwn := architectureOf(triple) == architectureOf(m.Triple) && isWide == hasWidePointers(m.Triple)
	switch {
	case isOwn || m.DataLayout == "":
		return parseLayout(m.DataLayout, triple)
	case isWide && parseLayout(m.DataLayout, triple).pointer(0).addressBits == 64:
		return parseLayout("", triple)
	default:
		return &layout{}
	}
}

func (m *Module) setLayout(l *layout) {
	m.layout, m.namedExtents = l, sync.OnceValue(m.measureNamedTypes)
}

// parseLayout starts from LLVM's defaults. It knows nothing of a layout with a malformed entry.
func parseLayout(text, triple string) *layout {
	l := &layout{
		complete:   text != "",
		aging:      triple != "" && !strings.Contains(text, "i128:"),
		little:     text != "" || isLittleEndian(triple),
		pointers:   map[uint64]pointerLayout{},
		ints:       []alignedWidth{{1, 1}, {8, 1}, {16, 2}, {32, 4}, {64, 4}},
		floats:     map[uint64]uint64{16: 2, 32: 4, 64: 8, 128: 16},
		vectors:    map[uint64]uint64{64: 8, 128: 16},
		aggregates: 1,
	}
	if l.complete || hasWidePointers(triple) {
		l.pointers[0] = pointerLayout{extent{8, 8}, 64}
	}
	var nonIntegral []uint64
	for entry := range strings.SplitSeq(text, "-") {
		kind := entry[:len(entry)-len(strings.TrimLeft(entry, "abcdefghijklmnopqrstuvwxyz"))]
		numbers := layoutNumbers(entry[len(kind):])
		if kind == "ni" {
			nonIntegral = append(nonIntegral, numbers[min(1, len(numbers)):]...)
		} else if !l.add(kind, numbers) {
			return &layout{}
		}
	}
	for _, space := range nonIntegral {
		l.pointers[space] = pointerLayout{extent: l.pointer(space).extent}
	}
	return l
}

// layoutNumbers reads numbers parted by colons, of which an empty one is 0. It returns nil for anything else.
func layoutNumbers(text string) []uint64 {
	var numbers []uint64
	for field := range strings.SplitSeq(text, ":") {
		n, err := strconv.ParseUint(field, 10, 24)
		if err != nil && field != "" {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// add takes in one entry, and reports whether it is well formed.
func (l *layout) add(kind string, numbers []uint64) bool {
	switch {
	case strings.HasPrefix(kind, "p"):
		return l.addPointer(kind, numbers)
	case kind != "i" && kind != "f" && kind != "v" && kind != "a":
		return true
	case len(numbers) < 2:
		return false
	}
	width, align := numbers[0], max(numbers[1]/8, 1)
	switch kind {
	case "i":
		l.ints = slices.DeleteFunc(l.ints, func(entry alignedWidth) bool { return entry.bits == width })
		l.ints = append(l.ints, alignedWidth{width, align})
		slices.SortFunc(l.ints, func(a, b alignedWidth) int { return int(a.bits) - int(b.bits) })
	case "f":
		l.floats[width] = align
	case "v":
		l.vectors[width] = align
	default:
		l.aggregates = align
	}
	return true
}

// addPointer takes the address space, the size, two alignments and the index width. Letters after
// the p mark pointers that are not plain addresses.
func (l *layout) addPointer(kind string, numbers []uint64) bool {
	if len(numbers) < 3 {
		return false
	}
	width := numbers[1]
	pointer := pointerLayout{extent: aligned(width, max(numbers[2]/8, 1))}
	if kind == "p" && (len(numbers) < 5 || numbers[4] == width) {
		pointer.addressBits = uint32(width)
	}
	l.pointers[numbers[0]] = pointer
	return true
}

func (l *layout) pointer(space uint64) pointerLayout {
	pointer, listed := l.pointers[space]
	if !listed && l.complete {
		return l.pointers[0]
	}
	return pointer
}

func alignUp(size, align uint64) uint64 { return (size + align - 1) / align * align }

// aligned returns the extent of a type that has some bits.
func aligned(width, align uint64) extent { return extent{alignUp((width+7)/8, align), align} }

// number returns the extent of an integer, a float or a vector of them.
func (l *layout) number(t Type) extent {
	width := t.TotalBits()
	// Every target stores these without padding.
	isPlain := !t.IsVector() && width <= 64 && bits.OnesCount64(width) == 1
	isWideScalar := !t.IsVector() && width > 64
	if t.Scalable || !l.complete && !isPlain || l.aging && isWideScalar {
		return extent{}
	}
	listed := l.floats
	switch {
	case t.IsVector():
		listed = l.vectors
	case t.IsInt():
		return aligned(width, l.intAlignment(width))
	}
	if align, ok := listed[width]; ok {
		return aligned(width, align)
	}
	return aligned(width, 1<<bits.Len64((width+7)/8-1))
}

// intAlignment is that of the next wider integer in the layout, or else of the widest.
func (l *layout) intAlignment(width uint64) uint64 {
	align := uint64(1)
	for _, entry := range l.ints {
		align = entry.align
		if entry.bits >= width {
			break
		}
	}
	return align
}
