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
