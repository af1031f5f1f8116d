; Two fields are shifted down alike and then joined, as an Alive2 pair. %C is a constant.
define i8 @src(i8 %a, i8 %b, i8 %C) {
  %x = lshr i8 %a, %C
  %y = lshr i8 %b, %C
  %r = or i8 %x, %y
  ret i8 %r
}

define i8 @tgt(i8 %a, i8 %b, i8 %C) {
  %x = or i8 %a, %b
  %r = lshr i8 %x, %C
  ret i8 %r
}
