// Package ir reads and prints the text of LLVM IR without losing a byte.
package ir

import "github.com/eqsat-go/eqsat/diag"

// A Module is a file of IR whose top level has been read. It is never changed, so functions may be
// parsed and edited in parallel.
type Module struct {
	File        diag.File
	Triple      string
	Version     int // the major version of the LLVM that wrote it, or 0 if nothing tells
	Definitions []Definition
}

// A Definition is a function with a body, not yet parsed.
type Definition struct {
	Name       string // without the @, unquoted
	Span       Span   // from "define" to the closing brace
	Attributes *Attributes
}

// Attributes are the function attributes that bear on rewriting, with attribute groups resolved.
type Attributes struct {
	CPU, Features    string // "target-cpu" and "target-features"
	Reciprocals      string // "reciprocal-estimates"
	OptSize, MinSize bool
	OptNone          bool
	StrictFP         bool
	// UnevenDenormals is set if some denormal mode is positive-zero or dynamic, so that
	// arithmetic may treat the two signs differently.
	UnevenDenormals bool
}
