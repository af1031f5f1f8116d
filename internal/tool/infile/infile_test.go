package infile

import (
	"bytes"
	"errors"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadTakesAllUpToTheLimit(t *testing.T) {
	const limit = 1 << 20
	data := bytes.Repeat([]byte("0123456"), limit)
	for _, size := range []int{0, 1, firstBlock, firstBlock + 1, 3 * firstBlock, limit} {
		got, err := Read(iotest.HalfReader(bytes.NewReader(data[:size])), "in", limit)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(data[:size], got), size)
	}
	_, err := Read(bytes.NewReader(data[:limit+1]), "in", limit)
	assert.EqualError(t, err, "in is larger than the limit of 1 MiB")
}

func TestAFailedReadIsNotAnEnd(t *testing.T) {
	broken := errors.New("broken")
	_, err := Read(iotest.ErrReader(broken), "in", 1<<20)
	assert.ErrorIs(t, err, broken)
}
