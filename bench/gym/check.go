package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
)

// A graph is a file as plain data. It shares no code with eqsat, so that no fault can vouch for itself.
type graph struct {
	Nodes map[string]struct {
		Children []string
		Class    string `json:"eclass"`
		Cost     float64
		Subsumed bool
	}
	Roots []string `json:"root_eclasses"`
}

func readGraph(path string) (*graph, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	g := new(graph)
	return g, json.NewDecoder(text).Decode(g)
}

// price returns the cost of a choice in JSON, or says why it is not valid.
func (g *graph) price(text []byte) (float64, error) {
	var choice map[string]string
	if err := json.Unmarshal(text, &choice); err != nil {
		return 0, err
	}
	total, done := 0.0, map[string]bool{}
	var visit func(class string) error
	visit = func(class string) error {
		if finished, seen := done[class]; finished {
			return nil
		} else if seen {
			return fmt.Errorf("class %q is on a cycle", class)
		}
		node, ok := g.Nodes[choice[class]]
		if !ok || node.Class != class || node.Subsumed {
			return fmt.Errorf("class %q has no usable node of its own", class)
		}
		done[class] = false
		for _, child := range node.Children {
			if err := visit(g.Nodes[child].Class); err != nil {
				return err
			}
		}
		done[class], total = true, total+node.Cost
		return nil
	}
	for _, root := range g.Roots {
		if err := visit(root); err != nil {
			return 0, err
		}
	}
	return total, nil
}
