package pipeline

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/tool/hostcpu"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A Machine says what to price code for. The zero value follows the module's triple and each
// function's attributes.
type Machine struct {
	// Name, a built-in machine, or else Custom's first one, is used whatever the module names.
	Name   string
	Custom *targets.Target
	// These are llc's -mtriple, -mcpu and -mattr.
	Triple, CPU, Attributes string
}

// Title is the name of the chosen machine, or else the architecture in the triple.
func (m Machine) Title(module *ir.Module) string {
	if m.Custom != nil {
		return m.Custom.Machines[0].Name
	}
	architecture, _, _ := strings.Cut(cmp.Or(m.Triple, module.Triple), "-")
	return cmp.Or(m.Name, architecture, targets.Generic)
}

// IsReal reports whether llc, given a triple or none, compiles a module for the machine that prices it.
// With no triple at all, llc would take the host's.
func (m Machine) IsReal(module *ir.Module, llcTriple string) bool {
	return llcTriple != "" || module.Triple != "" && m.Name == "" && m.Custom == nil
}

// Models gives each function of a module its cost model. Goroutines may share it.
type Models struct {
	// Notice says so if the module's target, a function's CPU or a feature is unknown.
	Notice string

	machine      Machine
	target       *targets.Target
	named        targets.Machine // if one was chosen
	architecture string          // of the triple
	witnesses    func() []*cost.Model
	lock         sync.Mutex
	known        map[ir.Attributes]*cost.Model
}

// NewModels resolves a machine for a module.
func NewModels(machine Machine, module *ir.Module) (*Models, error) {
	m := &Models{machine: machine, known: map[ir.Attributes]*cost.Model{}}
	triple := cmp.Or(machine.Triple, module.Triple)
	if triple == "" && machine.CPU == nativeCPU {
		triple = hostcpu.Architecture()
	}
	m.architecture, _, _ = strings.Cut(triple, "-")
	if err := m.findTarget(triple); err != nil {
		return nil, err
	}
	switch {
	case m.witnesses != nil:
		m.Notice = fmt.Sprintf("no cost model for %q; making only the changes that suit every known target", triple)
	case machine.Custom == nil && len(m.target.CPUs) == 0 && machine.CPU != "":
		m.Notice = "-mcpu has no effect on the generic target; give -mtriple or -target too"
	case m.named.Name == "":
		m.Notice = unknownCPUNotice(module, m.target)
	}
	if features := unknownFeatureNotice(machine.Attributes, m.target); features != "" {
		m.Notice = strings.TrimPrefix(m.Notice+"; "+features, "; ")
	}
	var err error
	m.machine, err = resolveCPU(machine, m.target)
	return m, err
}

func (m *Models) findTarget(triple string) (err error) {
	switch {
	case m.machine.Custom != nil:
		m.target, m.named = m.machine.Custom, m.machine.Custom.Machines[0]
	case m.machine.Name != "":
		m.target, m.named, err = targets.Named(m.machine.Name)
	default:
		m.target, err = targets.ForTriple(triple)
	}
	if m.target != nil || err != nil {
		return err
	}
	if triple != "" {
		m.witnesses = everyMachine
	}
	m.target, _, err = targets.Named(targets.Generic)
	return err
}

var everyMachine = sync.OnceValue(func() []*cost.Model {
	var models []*cost.Model
	for _, name := range targets.RealNames() {
		if target, machine, err := targets.Named(name); err == nil {
			models = append(models, cost.NewModel(target, target.Features(machine.Features...)))
		}
	}
	return models
})

// Witnesses returns the models under which a change must also be no worse.
func (m *Models) Witnesses() []*cost.Model {
	if m.witnesses == nil {
		return nil
	}
	return m.witnesses()
}

// For returns the model of a function with these attributes.
func (m *Models) For(attributes *ir.Attributes) *cost.Model {
	m.lock.Lock()
	defer m.lock.Unlock()
	model := m.known[*attributes]
	if model == nil {
		model = cost.NewModel(m.target, m.target.Features(m.features(attributes)...))
		m.known[*attributes] = model
	}
	return model
}

// features follows llc: a function's own CPU wins over -mcpu, and -mattr comes after its features.
func (m *Models) features(attributes *ir.Attributes) []string {
	lists := []string{strings.Join(m.named.Features, ","), m.machine.CPU}
	if m.named.Name == "" {
		lists = []string{cmp.Or(attributes.CPU, m.machine.CPU), attributes.Features}
	}
	lists = append(lists, m.machine.Attributes)
	features := strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' })
	if len(features) == 0 {
		features = append(features, m.target.Machines[0].Features...)
	}
	if m.named.Name == "" {
		features = append(features, m.architecture)
	}
	if attributes.ForSize() {
		features = append(features, targets.OptSize)
	}
	if attributes.MinSize {
		features = append(features, "minsize")
	}
	for estimate := range strings.SplitSeq(attributes.Reciprocals, ",") {
		if name, _, _ := strings.Cut(estimate, ":"); name != "" {
			features = append(features, "recip-"+strings.Replace(name, "!", "no-", 1))
		}
	}
	return features
}
