package eqsat

// Changed reports whether the module's text differs from the input.
func (r *Result) Changed() bool { return len(r.texts) > 0 }

// LLVMVersion returns the major version of the LLVM that wrote the input, or 0 if nothing tells.
func (r *Result) LLVMVersion() int { return r.module.Version }

// Revert undoes the changes to each function for whose index in Functions unwanted returns true.
// It asks only about functions that have changes.
func (r *Result) Revert(unwanted func(index int) bool) {
	changed := r.texts
	r.texts = nil
	for i := range r.Functions {
		f := &r.Functions[i]
		if f.Changes == 0 {
			continue
		}
		if unwanted(i) {
			f.Changes, f.After = 0, f.Before
		} else {
			r.texts = append(r.texts, changed[0])
		}
		changed = changed[1:]
	}
}

// Source returns where the function with an index in Functions was written, or "" if it has no debug information.
func (r *Result) Source(index int) (file string, line int) { return r.module.Source(index) }
