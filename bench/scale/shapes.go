//go:build unix

package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"strings"
)

// A shape is a family of modules, in which one thing grows.
type shape struct {
	name  string
	size  int // the full size; growth is measured from a tenth of it
	write func(w text, size int)
	// mayRefuse says that the module may be refused, or passed through.
	mayRefuse bool
}

var shapes = []shape{
	{name: "functions", size: 20_000, write: functions},
	{name: "megabytes", size: 200, write: megabytes},
	{name: "fneg-chain", size: 100_000, write: chain("float", "fneg float %s")},
	{name: "neg-chain", size: 100_000, write: chain("i32", "sub i32 0, %s")},
	{name: "not-chain", size: 100_000, write: chain("i32", "xor i32 %s, -1")},
	{name: "fneg-mixed", size: 100_000, write: chain("float",
		"fneg float %s", "fmul float %s, %%y", "fneg float %s", "fadd nsz float %s, %%z")},
	{name: "neg-mixed", size: 100_000, write: chain("i32",
		"sub i32 0, %s", "mul i32 %s, %%y", "sub i32 0, %s", "add i32 %s, %%z")},
	{name: "not-mixed", size: 100_000, write: chain("i32",
		"xor i32 %s, -1", "and i32 %s, %%y", "xor i32 %s, -1", "add i32 %s, %%z")},
	{name: "not-and-neg", size: 100_000, write: chain("i32",
		"xor i32 %s, -1", "sub i32 %%y, %s", "sub i32 0, %s", "add i32 %s, 1", "xor i32 %s, %%z")},
	{name: "float-tangle", size: 100_000, write: tangle("float",
		[]string{"fneg float %s"}, "fadd fast", "fsub fast", "fmul fast")},
	{name: "integer-tangle", size: 100_000, write: tangle("i32",
		[]string{"xor i32 %s, -1", "sub i32 0, %s"}, "add", "sub", "mul", "and", "or", "xor")},
	{name: "pieces", size: 20_000, write: pieces},
	{name: "blocks", size: 20_000, write: blocks},
	{name: "loops", size: 20_000, write: loops},
	{name: "switch", size: 10_000, write: switchCases},
	{name: "siblings", size: 20_000, write: siblings},
	{name: "nested-constant", size: 1_000_000, write: nestedConstant, mayRefuse: true},
}

// text is a module being written. Its Flush reports any error.
type text struct{ *bufio.Writer }

func (w text) line(format string, args ...any) int {
	n, _ := fmt.Fprintf(w, format+"\n", args...)
	return n
}

// function writes a small one with shared negations, and returns its length.
func function(w text, number int) int {
	return w.line(`define float @f%d(float %%x, float %%y, ptr %%p) {
  %%nx = fneg float %%x
  %%ny = fneg float %%y
  %%product = fmul float %%nx, %%ny
  store float %%product, ptr %%p
  %%quotient = fdiv float %%nx, %%ny
  %%sum = fadd float %%quotient, %[1]d.0
  ret float %%sum
}`, number)
}

func functions(w text, count int) {
	for i := range count {
		function(w, i)
	}
}

// megabytes writes functions that all have something to gain, which is far denser than real code.
func megabytes(w text, size int) {
	for i, written := 0, 0; written < size<<20; i++ {
		written += function(w, i)
	}
}

// chain returns a shape in which each instruction uses the one before, and the steps repeat.
func chain(typ string, steps ...string) func(text, int) {
	return func(w text, length int) {
		w.line("define %s @f(%[1]s %%v0, %[1]s %%y, %[1]s %%z) {", typ)
		for i := range length {
			w.line("  %%v%d = "+steps[i%len(steps)], i+1, fmt.Sprintf("%%v%d", i))
		}
		w.line("  ret %s %%v%d\n}", typ, length)
	}
}

// tangle returns a shape in which each operation takes the last value and a random recent one,
// so that values are shared, and a third of the instructions are signs.
func tangle(typ string, signs []string, operators ...string) func(text, int) {
	const window = 8
	return func(w text, length int) {
		random := rand.New(rand.NewPCG(1, 2))
		w.line("define %s @f(%[1]s %%v0, %[1]s %%v1) {", typ)
		for i := 1; i <= length; i++ {
			if random.IntN(3) == 0 {
				w.line("  %%v%d = "+signs[random.IntN(len(signs))], i+1, fmt.Sprintf("%%v%d", i))
			} else {
				operator := operators[random.IntN(len(operators))]
				w.line("  %%v%d = %s %s %%v%d, %%v%d", i+1, operator, typ, i, max(0, i-1-random.IntN(window)))
			}
		}
		w.line("  ret %s %%v%d\n}", typ, length+1)
	}
}

// pieces writes one block with many chances that have nothing to do with each other.
func pieces(w text, count int) {
	w.line("define void @f(ptr %%p) {")
	for i := range count {
		w.line(`  %%x%d = load volatile float, ptr %%p
  %%n%[1]d = fneg float %%x%[1]d
  %%m%[1]d = fmul float %%n%[1]d, %%n%[1]d
  store volatile float %%m%[1]d, ptr %%p`, i)
	}
	w.line("  ret void\n}")
}

// siblings writes cases that each compute the same value, and invert it a block later.
func siblings(w text, count int) {
	w.line("define void @f(i32 %%x, i32 %%y, ptr %%p) {")
	w.line("  %%not = xor i32 %%x, -1\n  switch i32 %%y, label %%end [")
	for i := range count {
		w.line("    i32 %d, label %%case%[1]d", i)
	}
	w.line("  ]")
	for i := range count {
		w.line("case%d:\n  %%sum%[1]d = add i32 %%not, %%y\n  br label %%use%[1]d", i)
		w.line("use%d:\n  %%r%[1]d = xor i32 %%sum%[1]d, -1\n  store i32 %%r%[1]d, ptr %%p\n  br label %%end", i)
	}
	w.line("end:\n  ret void\n}")
}

// blocks writes a row of triangles, with two negations that cancel on one side of each.
func blocks(w text, count int) {
	w.line("define float @f(float %%v0, float %%y, ptr %%p) {\nb0:")
	for i := range count / 2 {
		w.line(`  %%c%d = load volatile i1, ptr %%p
  %%not%[1]d = xor i1 %%c%[1]d, true
  br i1 %%not%[1]d, label %%then%[1]d, label %%b%[2]d
then%[1]d:
  %%n%[1]d = fneg float %%v%[1]d
  %%product%[1]d = fmul float %%n%[1]d, %%y
  %%m%[1]d = fneg float %%product%[1]d
  br label %%b%[2]d
b%[2]d:
  %%v%[2]d = phi float [ %%v%[1]d, %%b%[1]d ], [ %%m%[1]d, %%then%[1]d ]`, i, i+1)
	}
	w.line("  ret float %%v%d\n}", count/2)
}

// loops writes a row of loops of one block, each of which takes over the value of the one before.
func loops(w text, count int) {
	w.line("define float @f(float %%v0, float %%y, ptr %%p) {\nb0:\n  br label %%b1")
	for i := range count {
		w.line(`b%[2]d:
  %%phi%[1]d = phi float [ %%v%[1]d, %%b%[1]d ], [ %%v%[2]d, %%b%[2]d ]
  %%n%[1]d = fneg float %%phi%[1]d
  %%m%[1]d = fmul float %%n%[1]d, %%y
  %%v%[2]d = fneg float %%m%[1]d
  %%c%[1]d = load volatile i1, ptr %%p
  br i1 %%c%[1]d, label %%b%[2]d, label %%b%[3]d`, i, i+1, i+2)
	}
	w.line("b%d:\n  ret float %%v%d\n}", count+1, count)
}

// switchCases writes a switch whose cases all feed one phi with a negation.
func switchCases(w text, count int) {
	w.line("define float @f(i32 %%i, float %%x, ptr %%p) {\nentry:")
	w.line("  %%nx = fneg float %%x\n  switch i32 %%i, label %%end [")
	for i := range count {
		w.line("    i32 %d, label %%case%[1]d", i)
	}
	w.line("  ]")
	var inputs strings.Builder
	for i := range count {
		w.line("case%d:\n  %%x%[1]d = load volatile float, ptr %%p", i)
		w.line("  %%n%d = fneg float %%x%[1]d\n  br label %%end", i)
		fmt.Fprintf(&inputs, ", [ %%n%d, %%case%[1]d ]", i)
	}
	w.line("end:\n  %%phi = phi float [ %%nx, %%entry ]%s\n  %%r = fneg float %%phi\n  ret float %%r\n}", &inputs)
}

func nestedConstant(w text, depth int) {
	w.line("@g = global i8 0\ndefine i64 @f() {\n  %%n = xor i64")
	for range depth {
		w.line("add (i64 1, i64")
	}
	w.line("ptrtoint (ptr @g to i64)%s, -1\n  %%r = xor i64 %%n, -1\n  ret i64 %%r\n}", strings.Repeat(")", depth))
}
