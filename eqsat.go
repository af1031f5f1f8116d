// Package eqsat optimizes LLVM IR by equality saturation.
package eqsat
