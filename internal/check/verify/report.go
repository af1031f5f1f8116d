package verify

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// shownDraws is how many loads and results of effects a refutation lists.
const shownDraws = 12

// refutation describes the difference that the last runs ended in.
func (t *tester) refutation(c comparison) Result {
	result := Result{Verdict: Refuted, Detail: t.difference(c)}
	for i, d := range t.after.drawn {
		if i == t.target.arguments+shownDraws {
			result.Input = append(result.Input, "...")
			break
		}
		if d.in != nil && d.in != t.after.trap {
			name := printable(t.target.Name(d.in.id))
			result.Input = append(result.Input, name+" = "+show(d.in.Result, d.in.sort, d.lanes))
		}
	}
	if t.forced > 0 {
		result.Input = append(result.Input, fmt.Sprintf("with %d branches forced", t.forced))
	}
	return result
}

func (t *tester) difference(c comparison) string {
	if c.events == len(t.after.events) {
		return t.target.quote(t.after.trap.id) + " has undefined behaviour"
	}
	before, after := t.before.events[c.events], t.after.events[c.events]
	site := t.target.quote(after.site.id)
	if c.lane < 0 {
		return site + " runs instead of " + t.source.quote(before.site.id)
	}
	switch c.mismatch {
	case otherObject:
		return site + " gets the same address, but as a pointer into another object"
	case setsErrno:
		return site + " says that it touches no memory, but sets errno"
	case outOfBounds, maybeFrozen:
		return site + " depends on an inbounds address that may be out of bounds where the old one's are not"
	}
	if after.site.isBranch() {
		if after.lanes[0].Poison {
			return site + " branches on poison"
		}
		return site + " goes the other way"
	}
	o, start := after.site.operandAt(c.lane)
	end := start + sem.LaneCount(o.Type)
	return fmt.Sprintf("%s gets %s instead of %s", site,
		show(o.Type, o.sort, after.lanes[start:end]), show(o.Type, o.sort, before.lanes[start:end]))
}

// operandAt returns the operand that holds a lane of an event, and where its lanes start.
func (in *instr) operandAt(lane int) (o *operand, start int) {
	for i := 0; ; i++ {
		o = &in.operands[i]
		if lane < start+sem.LaneCount(o.Type) {
			return o, start
		}
		start += sem.LaneCount(o.Type)
	}
}

// quote gives an instruction's first line, and where it is.
func (p *program) quote(v ir.ValueID) string {
	const longest = 100
	span := p.Instrs[v].Span
	text, _, _ := strings.Cut(p.Text(span), "\n")
	text = strings.TrimSpace(text)
	if len(text) > longest {
		text = text[:longest] + "..."
	}
	line := bytes.Count(p.Module.File.Text[:span.Start], []byte("\n")) + 1
	return fmt.Sprintf("`%s` (%s:%d)", printable(text), p.Module.File.Name, line)
}

// printable keeps the bytes of a name from steering the terminal.
func printable(text string) string {
	quoted := strconv.QuoteToGraphic(strings.ReplaceAll(text, "\t", " "))
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
}

func show(t ir.Type, s sort, lanes []lane) string {
	texts := make([]string, len(lanes))
	for i, l := range lanes {
		switch {
		case l.Poison:
			texts[i] = "poison"
		case l.undef:
			texts[i] = "undef"
		case s != numeric:
			texts[i] = fmt.Sprintf("%#x", l.Bits.Uint64())
		case t.IsFloat():
			texts[i] = fmt.Sprintf("%.9g (%v)", sem.ToFloat64(t.Kind, l.Bits), l.Bits)
		case t.Bits == 1:
			texts[i] = strconv.FormatBool(l.Bits.Uint64() == 1)
		default:
			texts[i] = l.Bits.Big(true).String()
		}
	}
	if t.IsVector() {
		return "<" + strings.Join(texts, ", ") + ">"
	}
	return texts[0]
}
