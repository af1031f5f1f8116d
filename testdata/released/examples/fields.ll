; Two shifts where one would do.
define i32 @either(i32 %a, i32 %b) {
  %high.a = lshr i32 %a, 8
  %high.b = lshr i32 %b, 8
  %ab = or i32 %high.a, %high.b
  ret i32 %ab
}

; The middle shifts have two users each, so no single use of the rule pays. The three together do.
define void @corners(i32 %a, i32 %b, i32 %c, i32 %d, ptr %p, ptr %q, ptr %r) {
  %high.a = lshr i32 %a, 8
  %high.b = lshr i32 %b, 8
  %high.c = lshr i32 %c, 8
  %high.d = lshr i32 %d, 8
  %ab = or i32 %high.a, %high.b
  store i32 %ab, ptr %p
  %bc = or i32 %high.b, %high.c
  store i32 %bc, ptr %q
  %cd = or i32 %high.c, %high.d
  store i32 %cd, ptr %r
  ret void
}
