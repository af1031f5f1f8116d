; The logical and/or regression, from LLVM review D159056. A logical and is a select, which may neither
; commute nor become bitwise. Its inverse is a logical or only with a not on its condition, so a
; combiner that keeps the logical form pays for that not, and one that does not loses the cheap form.
;
;   eqsat compare -target x86-64 logical.ll

; Both results want the inverse of %both, but neither pays for it alone.
define i1 @neither(i1 %a, i1 %b, i1 %c, ptr %out) {
  %not_b = xor i1 %b, true
  %both = select i1 %a, i1 %not_b, i1 false
  %either = select i1 %both, i1 true, i1 %c
  %neither = xor i1 %either, true
  store i1 %neither, ptr %out
  %r = xor i1 %both, true
  ret i1 %r
}
