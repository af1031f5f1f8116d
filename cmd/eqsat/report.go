package main

import (
	"context"
	"os"

	"github.com/eqsat-go/eqsat/internal/tool/account"
)

const aboutReport = `Sums up the records that eqsat cc -report DIR wrote during a build: what changed,
what that saved and cost, and which files went straight to the compiler, and why.`

func runReport(_ context.Context, args []string) error {
	flags := newFlags("report [flags] DIR", aboutReport)
	top := flags.Int("top", 10, "list the top `n` functions and rules")
	asJSON := flags.Bool("json", false, "print JSON, with every function and rule")
	operands, err := flags.parse(args, 1, 1)
	if err != nil {
		return err
	}
	if *top < 0 {
		return usagef("-top cannot be negative")
	}
	records, err := account.Read(operands[0])
	if err != nil {
		return err
	}
	if *asJSON {
		return printJSON(account.Sum(records))
	}
	return account.Sum(records).Print(os.Stdout, *top)
}
