define i8 @twice(i8 %x) {
  ret i8 %x
}

; Wrong without nsz: the two differ in the sign of a zero.
define float @difference(float %x, float %y) {
  %r = fsub float %y, %x
  ret float %r
}
