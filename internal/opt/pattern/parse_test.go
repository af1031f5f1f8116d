package pattern

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/ir"
)

// readTerm reads the pattern at the start of some text, which must not be blank.
func readTerm(text string) (*Term, *Scope, error) {
	file, scope := diag.File{Name: "p", Text: []byte(text)}, new(Scope)
	for line := range Lines(file) {
		term, err := line.Term(scope)
		if err == nil {
			scope.Close(term)
		}
		return term, scope, err
	}
	return nil, nil, file.Errorf(0, "no line")
}

func TestLinesAndWords(t *testing.T) {
	text := "\uFEFF; a comment\r\n\r\n  one(two\tthree))four ; five\r\nsix"
	var words []string
	for line := range Lines(diag.File{Text: []byte(text)}) {
		for word := line.Word(); word != ""; word = line.Word() {
			words = append(words, word)
			assert.True(t, strings.HasPrefix(text[line.Offset():], word), "offset of %s", word)
		}
		words = append(words, "/")
	}
	assert.Equal(t, strings.Fields("one ( two three ) ) four / six /"), words)
}

func TestHeads(t *testing.T) {
	for _, tc := range []struct {
		text           string
		op             ir.Op
		flags, carried ir.Flags
	}{
		{"(add.nsw.nuw? a b)", ir.Add, ir.NSW, ir.NUW},
		{"(add.nsw?.nsw a b)", ir.Add, ir.NSW, 0},
		{"(uadd.sat a b)", ir.UAddSat, 0, 0},
		{"(reduce.fmin.nnan* x)", ir.ReduceFMin, ir.NNaN, ir.FastMath &^ ir.NNaN},
		{"(fcmp.olt.fast x y)", ir.FCmp, ir.FastMath, 0},
		{"(icmp.P.samesign?:i1 a b)", ir.ICmp, 0, ir.SameSign},
	} {
		t.Run(tc.text, func(t *testing.T) {
			term, _, err := readTerm(tc.text)
			require.NoError(t, err)
			assert.Equal(t, tc.op, term.Op)
			assert.Equal(t, tc.flags, term.Flags)
			assert.Equal(t, tc.carried, term.Carried)
		})
	}
}

func TestTypesAreInferred(t *testing.T) {
	term, scope, err := readTerm("(select (fcmp.olt x y:half) (zext a) 1)")
	require.NoError(t, err)
	condition, extended, one := term.Args[0], term.Args[1], term.Args[2]
	assert.Equal(t, []int{term.Type, term.Type}, []int{extended.Type, one.Type})
	assert.NotEqual(t, extended.Type, extended.Args[0].Type)
	assert.Equal(t, ir.Bool, scope.Types[condition.Type].Element)
	assert.Equal(t, ir.FloatType(ir.Half), scope.Types[condition.Args[0].Type].Element)
}

func TestLiteralsFitExactlyOrNotAtAll(t *testing.T) {
	i8, half := ir.IntType(8), ir.FloatType(ir.Half)
	for _, tc := range []struct {
		word string
		typ  ir.Type
		want string // empty if it does not fit
	}{
		{"255", i8, "-1"}, {"256", i8, ""}, {"-128", i8, "-128"}, {"-129", i8, ""}, {"0x10", i8, "16"},
		{"-1", ir.Bool, "true"}, {"2", ir.Bool, ""}, {"width", ir.Bool, "true"},
		{"width", i8, "8"}, {"topbit", i8, "7"}, {"signbit", i8, "-128"},
		{"-0.0", half, "0xH8000"}, {"0.1", half, ""}, {"65536.0", half, ""}, {"1", half, ""}, {"1.0", i8, ""},
	} {
		t.Run(tc.word+" as "+tc.typ.String(), func(t *testing.T) {
			literal, ok := ParseLiteral(tc.word)
			require.True(t, ok)
			got := ""
			if constant, fits := literal.Constant(tc.typ); fits {
				got = constant.String()
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

var termFaults = []struct{ name, text, want string }{
	{"an unknown operator", "(nod a)", `1:2: error: unknown operator "nod"`},
	{"no operator", "(", `1:2: error: unknown operator ""`},
	{"an open parenthesis", "(not (neg a)", "1:1: error: this parenthesis is never closed"},
	{"a closing parenthesis", ")", "1:1: error: expected a pattern"},
	{"too few operands", "(add a)", "1:1: error: add takes 2 operands, not 1"},
	{"another operator's flag", "(xor.nsw a b)", `1:2: error: xor has no flag "nsw"`},
	{"a star on integers", "(add* a b)", "1:2: error: * stands for the fast-math flags"},
	{"an integer among floats", "(fmul x 2)", "1:9: error: this has the wrong type for fmul"},
	{"two types", "(add a:i8 a:i16)", "1:11: error: this cannot have type i16"},
	{"a type of no bits", "(not:i0 a)", `1:2: error: unknown type "i0"`},
	{"undef", "(not undef)", "1:6: error: expected a variable or a number"},
	{"a number too large", "(add a 9223372036854775808)", "1:8: error: expected a variable or a number"},
	{"a leading zero", "(add a -010)", "1:8: error: a leading zero"},
	{"a float predicate on integers", "(icmp.olt a b)", `1:2: error: icmp has no predicate or flag "olt"`},
	{"a predicate of both", "(and (icmp.P a b) (fcmp.P x y))", "1:20: error: P is a predicate of icmp"},
	{"no predicate left", "(and (icmp.P=eq a b) (icmp.P=ne a b))", "1:23: error: the lists for P have no predicate in common"},
	{"an inverted constant", "(icmp.!eq a b)", "1:2: error: expected a predicate variable"},
	{"joined integer predicates", "(icmp.P&Q a b)", "1:2: error: & and | join two predicate variables of fcmp"},
	{"too many predicates", "(and (fcmp.P&Q x y) (fcmp.R&S x y))", "1:22: error: more than the limit of 3 predicate variables"},
	{"deep nesting", strings.Repeat("(not ", 1000), "1:321: error: the line has more than the limit of 64 terms"},
	{"a long head", "(fcmp." + strings.Repeat("P&", 1000), "1:2: error: this word is longer than the limit"},
	{"a long type", "a:" + strings.Repeat("1x", 1000), "1:1: error: this word is longer than the limit"},
}

func TestTermFaultsArePlaced(t *testing.T) {
	for _, tc := range termFaults {
		t.Run(tc.name, func(t *testing.T) {
			_, _, err := readTerm(tc.text)
			assert.ErrorContains(t, err, "p:"+tc.want)
		})
	}
}

func TestLimitOnFileSize(t *testing.T) {
	text := slices.Repeat([]byte{'\n'}, MaxFileSize+1)
	assert.NoError(t, CheckText(diag.File{Text: text[1:]}))
	assert.ErrorContains(t, CheckText(diag.File{Text: text}), "larger than the limit of 4 MiB")
}

func FuzzTerm(f *testing.F) {
	f.Add("(select* (fcmp.!P=olt,ole.nnan x:half 0.5) (load:4xi8 p) #k:imm12)")
	for _, tc := range termFaults {
		f.Add(tc.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		term, scope, err := readTerm(text)
		if err != nil {
			var fault *diag.Error
			require.ErrorAs(t, err, &fault)
			return
		}
		for sub := range term.All() {
			require.Less(t, sub.Offset, len(text))
			require.Less(t, sub.Type, len(scope.Types))
			require.Equal(t, sub.Kind == Operation, text[sub.Offset] == '(')
			require.True(t, sub.Kind != Operation || !sub.Op.Pure() || len(sub.Args) == sub.Op.Arity())
		}
	})
}
