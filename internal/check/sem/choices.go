package sem

// Choices walks through every way of answering the open choices of a computation. Give its Decide
// method to an evaluator, and repeat the computation until Next reports false.
// The zero value is at the first way, in which every answer is false.
type Choices struct {
	// Ignore has the kinds that are always answered false.
	Ignore Choice
	// Met collects the kinds that were asked about, ignored ones too. Only the caller clears it.
	Met Choice

	answers []bool
	asked   int
}

// Decide answers the next choice.
func (c *Choices) Decide(kind Choice) bool {
	c.Met |= kind
	if c.Ignore&kind != 0 {
		return false
	}
	if c.asked == len(c.answers) {
		c.answers = append(c.answers, false)
	}
	c.asked++
	return c.answers[c.asked-1]
}

// Next moves to the next way. After the last it reports false, and is back at the first.
func (c *Choices) Next() bool {
	last := c.asked - 1
	for last >= 0 && c.answers[last] {
		last--
	}
	c.answers, c.asked = c.answers[:last+1], 0
	if last >= 0 {
		c.answers[last] = true
	}
	return last >= 0
}

// Reset goes back to the first way.
func (c *Choices) Reset() { c.answers, c.asked = c.answers[:0], 0 }
