define i8 @twice(i8 %x) {
  %a = xor i8 %x, -1
  %b = xor i8 %a, -1
  ret i8 %b
}

define float @difference(float %x, float %y) {
  %d = fsub float %x, %y
  %r = fneg float %d
  ret float %r
}
