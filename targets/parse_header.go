package targets

import (
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
)

// read takes a line if it belongs to the header.
func (h *Header) read(line *pattern.Line) (isHeader bool, err error) {
	switch {
	case line.Skip("machine"):
		name, err := readName(line)
		h.Machines = append(h.Machines, Machine{Name: name, Features: rest(line)})
		return true, err
	case line.Skip("llc"):
		return true, h.readLLC(line)
	case line.Skip("architectures"):
		h.Architectures = append(h.Architectures, rest(line)...)
		return true, nil
	default:
		return false, nil
	}
}

// readLLC takes only the flags that name a machine: a file must not make llc load or write others.
func (h *Header) readLLC(line *pattern.Line) error {
	if len(h.Machines) == 0 {
		return line.Errorf("an llc line follows the machine that it describes")
	}
	m := &h.Machines[len(h.Machines)-1]
	for word := line.Word(); word != ""; word = line.Word() {
		if name, _, ok := strings.Cut(word, "="); !ok || name != "-mtriple" && name != "-mcpu" && name != "-mattr" {
			return line.Errorf("expected -mtriple=, -mcpu= or -mattr=")
		}
		m.LLC = append(m.LLC, word)
	}
	return nil
}
