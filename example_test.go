package eqsat_test

import (
	"context"
	"log"
	"os"

	"github.com/eqsat-go/eqsat"
)

func ExampleOptimize() {
	module := `define float @f(float %x, float %y) {
  %neg = fneg float %x
  %half = fmul float %neg, 0.5
  %sum = fadd float %y, %half
  ret float %sum
}
`
	result, err := eqsat.Optimize(context.Background(), []byte(module), eqsat.Options{Target: "generic"})
	if err != nil {
		log.Fatal(err)
	}
	if err := result.Print(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// define float @f(float %x, float %y) {
	//   %half = fmul float %x, -5.000000e-01
	//   %sum = fadd float %y, %half
	//   ret float %sum
	// }
}
