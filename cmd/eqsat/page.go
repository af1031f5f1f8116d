package main

import (
	"github.com/eqsat-go/eqsat/internal/lab/report"
)

// A pageFlag is -html, which a command's other ways to print exclude.
type pageFlag struct {
	flags  flagSet
	path   *string
	rivals []string
}

func addPageFlag(flags flagSet, rivals ...string) pageFlag {
	return pageFlag{flags, flags.String("html", "", "write a self-contained page to `file` instead"), rivals}
}

func (p pageFlag) wanted() bool { return p.flags.isSet("html") }

func (p pageFlag) check() error {
	for _, rival := range p.rivals {
		if err := p.flags.atMostOne("html", rival); err != nil {
			return err
		}
	}
	return checkReportPath(*p.path) // before the work, and because it may have taken an operand for its value
}

func (p pageFlag) write(page report.Page, err error) error {
	if err != nil {
		return err
	}
	printNotes(page.Notice)
	return writeOutput(*p.path, page.HTML)
}
