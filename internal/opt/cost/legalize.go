package cost

import (
	"math"

	"github.com/eqsat-go/eqsat/ir"
)

// A split is how a type is held: in so many registers of a legal type.
type split struct {
	legal int // len(Model.legal) if no legal type serves
	count float64
}

// price is NaN if the tile does not apply.
func (s split) price(t *tile) float64 { return t.prices[s.legal] * s.count }

// legalize follows llc: it widens a type to the nearest legal one, or splits it into several.
func (m *Model) legalize(t ir.Type) split {
	if t.Kind == ir.Pointer {
		s := m.legalize(t.WithElement(ir.IntType(64)))
		if !t.IsVector() {
			s.count = 1 // on a 32-bit machine too
		}
		return s
	}
	if !t.IsVector() {
		return m.nearest(t.Bits, func(legal ir.Type) uint32 {
			return sizeIf(legal == t || t.IsInt() && legal.IsInt() && !legal.IsVector(), legal.Bits)
		})
	}
	s := m.nearest(t.Lanes, func(legal ir.Type) uint32 { return sizeIf(legal.Element() == t.Element(), legal.Lanes) })
	if s.legal == len(m.legal) && t.IsInt() { // masks and odd widths get wider lanes
		s = m.nearest(t.Bits, func(legal ir.Type) uint32 {
			return sizeIf(legal.IsInt() && legal.Lanes == t.Lanes, legal.Bits)
		})
	}
	if s.legal == len(m.legal) {
		s = m.legalize(t.Element())
		s.count *= float64(t.Lanes)
	}
	return s
}

func sizeIf(suits bool, size uint32) uint32 {
	if suits {
		return size
	}
	return 0
}

// nearest picks the smallest legal type of at least a size, or else as many of the largest as it
// takes. A type of size zero does not suit.
func (m *Model) nearest(want uint32, size func(ir.Type) uint32) split {
	best, bestSize := len(m.legal), uint32(0)
	for i, legal := range m.legal {
		if s := size(legal); s != 0 && (bestSize < want && s > bestSize || s >= want && s < bestSize) {
			best, bestSize = i, s
		}
	}
	if bestSize == 0 {
		return split{best, 1}
	}
	return split{best, math.Ceil(float64(want) / float64(bestSize))}
}
