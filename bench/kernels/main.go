// Kernels times a few loops that are dense with signs, compiled by clang -O2 for this machine with
// and without eqsat.
//
//	go run ./bench/kernels
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"text/tabwriter"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

var (
	//go:embed kernels.c.txt
	kernels []byte
	//go:embed driver.c.txt
	driver []byte
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	clang, err := llvmtool.Find("clang")
	if err != nil {
		return err
	}
	before, err := clang.Run(ctx, kernels, "-O2", "-march=native", "-S", "-emit-llvm", "-xc", "-", "-o", "-")
	if err != nil {
		return err
	}
	result, err := eqsat.Optimize(ctx, before, eqsat.Options{})
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "kernel\tbefore ns\tafter ns\tspeed-up")
	for _, match := range regexp.MustCompile(`(?m)^KERNEL\((\w+)\)`).FindAllSubmatch(kernels, -1) {
		var times [2]float64
		var sums [2]uint32
		for i, module := range [][]byte{before, result.Bytes()} {
			if times[i], sums[i], err = timeKernel(ctx, clang, module, string(match[1])); err != nil {
				return err
			}
		}
		if sums[0] != sums[1] {
			return fmt.Errorf("%s computes something else after eqsat", match[1])
		}
		fmt.Fprintf(table, "%s\t%.3f\t%.3f\t%.2f\n", match[1], times[0], times[1], times[0]/times[1])
	}
	return table.Flush()
}

// timeKernel generates code for a module without optimizing it again, and runs one of its kernels.
func timeKernel(ctx context.Context, clang llvmtool.Tool, module []byte, name string) (nanoseconds float64, sum uint32, err error) {
	scratch, err := os.MkdirTemp("", "eqsat-bench")
	if err != nil {
		return 0, 0, err
	}
	defer os.RemoveAll(scratch)
	object, program := filepath.Join(scratch, "kernels.o"), filepath.Join(scratch, "program")
	if _, err := clang.Run(ctx, module, "-O2", "-Xclang", "-disable-llvm-passes", "-c", "-xir", "-", "-o", object); err != nil {
		return 0, 0, err
	}
	if _, err := clang.Run(ctx, driver, "-O2", "-DKERNEL="+name, object, "-xc", "-", "-lm", "-o", program); err != nil {
		return 0, 0, err
	}
	output, err := exec.CommandContext(ctx, program).Output()
	if err == nil {
		_, err = fmt.Sscan(string(output), &nanoseconds, &sum)
	}
	return nanoseconds, sum, err
}
