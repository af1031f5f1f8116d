package compare

import (
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A scale weighs whole functions by a job's models.
type scale struct {
	job      *pipeline.Job
	prices   pipeline.Scale
	function ir.Function
}

// measure takes the attributes of the input's function, since opt may have added some to its own.
func (s *scale) measure(module *ir.Module, index int, attributes *ir.Attributes) (Measure, error) {
	if err := module.ParseFunction(index, &s.function); err != nil {
		return Measure{}, err
	}
	cost, _, _, err := s.prices.Price(&s.function, s.job.Models.For(attributes))
	return Measure{Cost: cost, Signs: countSigns(&s.function)}, err
}

func countSigns(f *ir.Function) (signs int) {
	for i := range f.Instrs {
		if f.Instrs[i].Op.IsSign() {
			signs++
		}
	}
	return signs
}
