; Functions that the fuzzer once found miscompiled, shrunk.

declare void @use(double)

; A pattern's -0.0 matched +0.0, once an earlier function had had a negative constant.
define double @negative_constant(double %x) {
  %r = fmul double -3.0, %x
  ret double %r
}

define double @positive_zero_after_it(double %x) {
  %r = fsub double 0.0, %x
  ret double %r
}

; Under nsz, x - x and its negation are the same set of values, but never the same value.
define void @equals_its_own_negation(double %x, ptr %p) {
  %t = fsub nsz double %x, %x
  %n = fneg double %t
  store double %t, ptr %p
  call void @use(double %n)
  ret void
}

; The same union made the negative of a square positive.
define double @negated_square_of_free_zero(double %x) {
  %n = fneg double %x
  %t = fadd nsz double %x, %n
  %s = fmul double %t, %t
  %r = fneg double %s
  ret double %r
}
