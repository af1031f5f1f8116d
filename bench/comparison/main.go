// Comparison turns results of eqsat compare -json into the tables and the plot of docs/comparison.md.
// Each file is one row, named after it.
//
//	go run ./bench/comparison -plot docs/comparison.svg core.json missed.json planted-40.json corpus.json
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
)

// A suite is one comparison's totals.
type suite struct {
	name    string
	counted bool
	compare.Total
}

var rivals = []compare.Form{compare.InstCombine, compare.O2, compare.Greedy, compare.Extraction}

func main() {
	log.SetFlags(0)
	plot := flag.String("plot", "", "draw the plot in this `file`")
	flag.Parse()
	if err := run(flag.Args(), *plot); err != nil {
		log.Fatal(err)
	}
}

func run(paths []string, plot string) error {
	if len(paths) == 0 {
		return errors.New("usage: comparison [-plot FILE] RESULT.json")
	}
	var suites []suite
	for _, path := range paths {
		s, err := read(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		suites = append(suites, s)
	}
	if _, err := io.WriteString(os.Stdout, savingTable(suites)+"\n"+causeTable(suites)); err != nil || plot == "" {
		return err
	}
	return draw(suites, plot)
}

func read(path string) (suite, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return suite{}, err
	}
	var result compare.Result
	if err := json.Unmarshal(text, &result); err != nil {
		return suite{}, err
	}
	return suite{strings.TrimSuffix(filepath.Base(path), ".json"), result.Counted(), result.Total}, nil
}

// unit is llc's count where there is one, and otherwise the model's cost.
func (s suite) unit() string {
	if s.counted {
		return "llc"
	}
	return "model"
}

func (s suite) size(form compare.Form) float64 {
	if s.counted {
		return float64(s.Measures[form].Instructions)
	}
	return s.Measures[form].Cost
}

// saved is how much smaller a form is than the input, if it was measured.
func (s suite) saved(form compare.Form) (amount float64, measured bool) {
	_, measured = s.Measures[form]
	if measured {
		amount = s.size(compare.Input) - s.size(form)
	}
	return amount, measured
}

func savingTable(suites []suite) string {
	rows := [][]string{{"Suite", "Functions", "By", "Input"}}
	for _, form := range rivals {
		rows[0] = append(rows[0], string(form))
	}
	rows[0] = append(rows[0], "Greedy is shorter", "Extraction is shorter")
	for _, s := range suites {
		row := []string{s.name, fmt.Sprint(s.Functions), s.unit(), fmt.Sprintf("%.0f", s.size(compare.Input))}
		for _, form := range rivals {
			cell := ""
			if saved, measured := s.saved(form); measured {
				cell = fmt.Sprintf("%.0f", saved)
			}
			row = append(row, cell)
		}
		for _, winner := range []compare.Winner{compare.GreedyIsShorter, compare.ExtractionIsShorter} {
			cell := ""
			if s.counted {
				cell = fmt.Sprint(s.Winners[winner])
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return markdown(rows)
}

func causeTable(suites []suite) string {
	rows := [][]string{{"Suite", "Greedy wins", "Greedy loses"}}
	for _, cause := range compare.Causes() {
		rows[0] = append(rows[0], string(cause))
	}
	for _, s := range suites {
		functions := map[compare.Cause]int{}
		for _, loss := range s.Losses {
			functions[loss.Cause] = loss.Functions
		}
		row := []string{s.name, fmt.Sprint(s.GreedyWins), fmt.Sprint(s.GreedyLoses)}
		for _, cause := range compare.Causes() {
			row = append(row, fmt.Sprint(functions[cause]))
		}
		rows = append(rows, row)
	}
	return markdown(rows)
}

func markdown(rows [][]string) string {
	var text strings.Builder
	for i, row := range rows {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			text.WriteString("|---|" + strings.Repeat("--:|", len(row)-1) + "\n")
		}
	}
	return text.String()
}
