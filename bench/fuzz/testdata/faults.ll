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

; The graph took two freezes to be one, but the loop's counter pinned their users, and so both stayed.
declare void @use.i32(i32)

define void @two_freezes_under_a_counter(i32 %x, i32 %n, i1 %d, i32 %k) {
entry:
  %f1 = freeze i32 %x
  br i1 %d, label %before, label %exit
before:
  %f2 = freeze i32 %x
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %g1 = add i32 %i, %f1
  %g2 = add i32 %i, %f2
  call void @use.i32(i32 %g1)
  call void @use.i32(i32 %g2)
  %a = and i32 %g1, %n
  call void @use.i32(i32 %a)
  %m = and i32 %g2, %k
  %b = and i32 %m, %n
  call void @use.i32(i32 %b)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
