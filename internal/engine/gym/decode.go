package gym

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strconv"

	"github.com/eqsat-go/eqsat/diag"
)

// A document is the parts of a file that extraction reads.
type document struct {
	nodes []node
	roots []name
}

// A name is a string and its place in the file.
type name struct {
	text   string
	offset int
}

type node struct {
	Class    *string         `json:"eclass"`
	Children []string        `json:"children"`
	Cost     json.RawMessage `json:"cost"`
	Subsumed bool            `json:"subsumed"`

	id   name
	cost float64
}

// fieldTypes words what each field of a node must be.
var fieldTypes = map[string]string{"eclass": "a string", "children": "an array of strings", "subsumed": "true or false"}

// A decoder walks valid JSON value by value, which keeps the order and the place of each.
type decoder struct {
	*json.Decoder
	file diag.File
	document
}

func decode(file diag.File) (document, error) {
	if !json.Valid(file.Text) {
		return document{}, syntaxError(file)
	}
	d := decoder{Decoder: json.NewDecoder(bytes.NewReader(file.Text)), file: file}
	err := d.object("an e-graph", func(key name) error {
		switch key.text {
		case "nodes":
			return d.object(`"nodes"`, d.node)
		case "root_eclasses":
			return d.list('[', `"root_eclasses" must be an array`, d.root)
		}
		return d.Decode(new(json.RawMessage))
	})
	if err == nil && len(d.roots) == 0 {
		err = file.Errorf(0, "the e-graph has no roots").WithHelp(`list the classes to extract in "root_eclasses"`)
	}
	return d.document, err
}

func syntaxError(file diag.File) error {
	err := json.Unmarshal(file.Text, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	offset := max(0, int(syntax.Offset)-1)
	// Python writes these words for numbers that JSON cannot hold.
	for _, word := range []string{"NaN", "Infinity"} {
		if bytes.HasPrefix(file.Text[offset:], []byte(word)) {
			return file.Errorf(offset, "%s is not a finite number", word)
		}
	}
	return file.Errorf(offset, "%v", err)
}

// next returns the offset of the next token.
func (d *decoder) next() int {
	return len(d.file.Text) - len(bytes.TrimLeft(d.file.Text[d.InputOffset():], " \t\r\n,:"))
}

// list calls item for each element of the array or object that opens with bracket.
func (d *decoder) list(bracket json.Delim, otherwise string, item func() error) error {
	offset := d.next()
	if token, err := d.Token(); err != nil || token != bracket {
		return d.file.Errorf(offset, "%s", otherwise)
	}
	for d.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

// object calls member, which must read the value, for each key.
func (d *decoder) object(what string, member func(key name) error) error {
	return d.list('{', what+" must be an object", func() error {
		key, err := d.name()
		if err != nil {
			return err
		}
		return member(key)
	})
}

func (d *decoder) name() (name, error) {
	offset := d.next()
	token, err := d.Token()
	text, ok := token.(string)
	if err != nil || !ok {
		return name{}, d.file.Errorf(offset, "an ID must be a string")
	}
	return name{text, offset}, nil
}

func (d *decoder) root() error {
	root, err := d.name()
	d.roots = append(d.roots, root)
	return err
}

func (d *decoder) node(id name) error {
	n := node{id: id, cost: 1}
	if err := d.Decode(&n); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
			return d.file.Errorf(id.offset, "%q of node %q must be %s",
				mismatch.Field, id.text, fieldTypes[mismatch.Field])
		}
		return d.file.Errorf(id.offset, "node %q must be an object", id.text)
	}
	if n.Class == nil {
		return d.file.Errorf(id.offset, `node %q has no "eclass"`, id.text)
	}
	if n.Cost != nil {
		var err error
		n.cost, err = strconv.ParseFloat(string(n.Cost), 64)
		if err != nil || math.Abs(n.cost) > MaxCost {
			return d.file.Errorf(id.offset, "the cost of node %q is not a finite number between %g and %g",
				id.text, -MaxCost, MaxCost)
		}
	}
	d.nodes = append(d.nodes, n)
	return nil
}
