package main

import (
	"os"

	"github.com/schollz/progressbar/v3"
)

// A progress is a bar on standard error, which shows only on a terminal. Goroutines may share it.
// A failure to draw it is no reason to stop the work, so its methods return no errors.
type progress struct{ bar *progressbar.ProgressBar }

func newProgress(what string, total int) progress {
	return progress{progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
		progressbar.OptionSetDescription(what), progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish(),
	)}
}

// step counts one piece of the work as done.
func (p progress) step() { _ = p.bar.Add(1) }

// close erases the bar.
func (p progress) close() { _ = p.bar.Clear() }

// withProgress takes each of so many steps in turn, until one fails.
func withProgress(what string, total int, take func(step int) error) error {
	bar := newProgress(what, total)
	defer bar.close()
	for step := range total {
		if err := take(step); err != nil {
			return err
		}
		bar.step()
	}
	return nil
}
