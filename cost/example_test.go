package cost_test

import (
	"fmt"
	"log"

	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/ir"
)

func ExamplePrice() {
	module, err := ir.Parse(diag.File{Name: "clear.ll", Text: []byte(`
define i32 @clear(i32 %bits, i32 %mask) {
  %keep = xor i32 %mask, -1
  %rest = and i32 %bits, %keep
  ret i32 %rest
}`)})
	if err != nil {
		log.Fatal(err)
	}
	for _, machine := range []string{"generic", "aarch64"} {
		functions, err := cost.Price(module, cost.Machine{Name: machine})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(machine, functions[0].Price, functions[0].Instructions[0].Name)
	}
	// Output:
	// generic 2 not
	// aarch64 1 bic
}
