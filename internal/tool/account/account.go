// Package account keeps the account of a build: a record for each file compiled, and their sum.
//
// Each record is a file of its own, named after its source and output and renamed into place. So
// parallel compiles need no lock, and compiling a file again replaces its record.
package account

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/eqsat-go/eqsat/internal/tool/infile"
	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
	"github.com/eqsat-go/eqsat/internal/tool/outfile"
)

// A Record says what became of one source in one command.
type Record struct {
	Source string `json:"source"`           // an absolute path
	Output string `json:"output,omitempty"` // likewise
	// Straight is why the source went straight to the compiler, or "".
	Straight string `json:"straight,omitempty"`

	Functions int        `json:"functions"`
	Changed   []Function `json:"changed,omitempty"`
	// Checked says that the code generator judged the changes. Undone is how many functions it refused.
	Checked bool `json:"checked"`
	Undone  int  `json:"undone"`

	// Seconds is the elapsed time of the compile, and AddedSeconds the part that was not the compiler's.
	Seconds      float64 `json:"seconds"`
	AddedSeconds float64 `json:"addedSeconds"`
}

// A Function is one that changed.
type Function struct {
	Name   string  `json:"name"`
	Source string  `json:"source,omitempty"` // only in a summary
	Saving float64 `json:"saving"`           // by the cost model
	// Before and After are zero unless the record is checked.
	Before llccheck.Size `json:"before"`
	After  llccheck.Size `json:"after"`
	Rules  []string      `json:"rules,omitempty"`
}

const (
	suffix        = ".eqsat.json"
	maxRecordSize = 256 << 20
)

// Write adds a record to a folder, which it makes if need be.
func Write(ctx context.Context, folder string, record Record) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	key := sha256.Sum256([]byte(record.Source + "\x00" + record.Output))
	path := filepath.Join(folder, fmt.Sprintf("%x%s", key[:16], suffix))
	return outfile.Write(ctx, path, func(w io.Writer) error { return json.NewEncoder(w).Encode(record) })
}

// Read returns the records in a folder.
func Read(folder string) ([]Record, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var records []Record
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), suffix) {
			continue
		}
		record, err := readRecord(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s holds no records\nhelp: build with eqsat cc -report %[1]s COMPILER", folder)
	}
	return records, nil
}

func readRecord(path string) (record Record, err error) {
	file, err := os.Open(path)
	if err != nil {
		return record, err
	}
	defer file.Close()
	text, err := infile.Read(file, path, maxRecordSize)
	if err != nil {
		return record, err
	}
	if err := json.Unmarshal(text, &record); err != nil {
		return record, fmt.Errorf("%s is not a record of eqsat cc: %w", path, err)
	}
	return record, nil
}
