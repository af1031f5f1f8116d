// Package gym reads e-graphs in the JSON format of extraction-gym and egraph-serialize.
//
// Classes and nodes are numbered in the order of the file, so the same file
// always gives the same problem. Every fault in a file is a [*diag.Error].
package gym

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/extract"
)

const (
	// MaxSize is the most bytes of JSON in a file, after decompression.
	MaxSize = 512 << 20
	// MaxCost is the largest magnitude of a cost. No sum of such costs overflows.
	MaxCost = 1e200
)

// A Graph is an extraction problem and the names that its file gives to its parts.
type Graph struct {
	Problem extract.Problem

	file       diag.File
	nodeIDs    []name   // by node
	classIDs   []string // by class
	roots      []name
	classIndex map[string]extract.Class
}

// Parse reads a file, which may be gzipped.
func Parse(file diag.File) (*Graph, error) {
	if bytes.HasPrefix(file.Text, []byte("\x1f\x8b")) {
		var err error
		file.Text, err = gunzip(file.Text, MaxSize)
		if err != nil {
			return nil, fmt.Errorf("cannot decompress %s: %w", file.Name, err)
		}
	}
	file.Text = bytes.TrimPrefix(file.Text, []byte("\ufeff"))
	doc, err := decode(file)
	if err != nil {
		return nil, err
	}
	g := &Graph{file: file, roots: doc.roots, classIndex: map[string]extract.Class{}}
	if err := g.addNodes(doc.nodes); err != nil {
		return nil, err
	}
	for _, root := range g.roots {
		class, ok := g.classIndex[root.text]
		if !ok {
			return nil, file.Errorf(root.offset, "root %q is the class of no node", root.text)
		}
		g.Problem.AddRoot(class)
	}
	return g, nil
}

func gunzip(packed []byte, limit int64) ([]byte, error) {
	in, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(in, limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	return text, err
}

func (g *Graph) addNodes(nodes []node) error {
	classOf := make(map[string]extract.Class, len(nodes))
	for _, n := range nodes {
		if _, ok := classOf[n.id.text]; ok {
			return g.file.Errorf(n.id.offset, "node %q is defined twice", n.id.text)
		}
		classOf[n.id.text] = g.class(*n.Class)
		g.nodeIDs = append(g.nodeIDs, n.id)
	}
	var operands []extract.Class
	for _, n := range nodes {
		operands = operands[:0]
		for _, child := range n.Children {
			class, ok := classOf[child]
			if !ok {
				return g.dangling(n.id, child)
			}
			operands = append(operands, class)
		}
		if n.Subsumed {
			n.cost = math.Inf(1)
		}
		g.Problem.AddNode(classOf[n.id.text], n.cost, operands...)
	}
	return nil
}

func (g *Graph) class(id string) extract.Class {
	class, ok := g.classIndex[id]
	if !ok {
		class = g.Problem.AddClass()
		g.classIndex[id], g.classIDs = class, append(g.classIDs, id)
	}
	return class
}

func (g *Graph) dangling(parent name, child string) error {
	err := g.file.Errorf(parent.offset, "node %q has the child %q, but no node has that ID", parent.text, child)
	if _, ok := g.classIndex[child]; ok {
		return err.WithHelp("children are node IDs, not class IDs")
	}
	return err
}

// Unextractable is the error for a root that has no finite term.
func (g *Graph) Unextractable(root extract.Class) error {
	offset := 0
	for _, r := range g.roots {
		if r.text == g.classIDs[root] {
			offset = r.offset
		}
	}
	return g.file.Errorf(offset, "root %q cannot be extracted: each of its terms is cyclic or has a subsumed node",
		g.classIDs[root])
}

// FormatChoice returns a JSON object from the ID of each class in use to that of its node.
func (g *Graph) FormatChoice(choice []extract.Node) ([]byte, error) {
	ids := map[string]string{}
	for class, n := range choice {
		if n != extract.None {
			ids[g.classIDs[class]] = g.nodeIDs[n].text
		}
	}
	text, err := json.MarshalIndent(ids, "", "  ")
	return append(text, '\n'), err
}
