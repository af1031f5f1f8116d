// Package ir reads and prints the text of LLVM IR without losing a byte.
//
// [Parse] reads a module's top level, and [Module.ParseFunction] one body. Neither copies the text:
// everything is a [Span] of it. An instruction has a pure [Op] only if all of it was understood.
// An [Edit] changes a function by patching its text, so what it does not touch stays as it was.
package ir

import "github.com/eqsat-go/eqsat/diag"

// A Module is a file of IR whose top level has been read. It is never changed, so functions may be
// parsed and edited in parallel.
type Module struct {
	File        diag.File
	Triple      string
	DataLayout  string
	Assembly    []string // its module asm
	Version     int      // the major version of the LLVM that wrote it, or 0 if nothing tells
	Definitions []Definition

	globals      interner
	globalText   []Span          // by number in globals: the whole definition or declaration
	types        map[string]Span // whole definitions, by name
	aliases      map[string]Type // the named types that are just numbers
	comdats      map[string]Span
	groups       map[uint64]*attributeGroup
	nodes        []node          // sorted by id
	named        map[string]Span // named metadata, by name
	newline      string
	sureVersion  int  // an LLVM all of whose syntax the writer surely reads, or 0
	fixedVersion bool // the user chose sureVersion, so no function's own syntax counts
	frozen       bool // no function may be edited

	definesCallee opSet // the operators that llc may lower to a call of something defined here

	layout       *layout
	namedExtents func() namedExtents // measures the named types when it is first called
}

func (m *Module) bytes(s Span) []byte { return m.File.Text[s.Start:s.End] }

// A Definition is a function with a body, not yet parsed.
type Definition struct {
	Name       string // without the @, unquoted
	Span       Span   // from "define" to the closing brace
	Attributes *Attributes

	body      uint32 // the offset of the opening brace
	addressed bool   // a blockaddress names one of its blocks by number
}

// Attributes are the function attributes that bear on rewriting, with attribute groups resolved.
type Attributes struct {
	CPU, Features    string // "target-cpu" and "target-features"
	Reciprocals      string // "reciprocal-estimates"
	OptSize, MinSize bool
	OptNone          bool
	Presplit         bool // it is a coroutine that has not yet been split at its suspends
	Collected        bool // it names a garbage collector, which may move objects during a call
	StrictFP         bool
	// UnevenDenormals is set if some denormal mode is positive-zero or dynamic, so that
	// arithmetic may treat the two signs differently.
	UnevenDenormals bool
	// FlushesDenormals is set if some denormal mode is not ieee.
	FlushesDenormals bool

	noBuiltins bool  // "no-builtins"
	noBuiltin  opSet // the operators that llc may lower to the NAME of some "no-builtin-NAME"
}
