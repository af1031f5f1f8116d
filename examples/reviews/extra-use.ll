; The cost that changes when a use is added, from LLVM review D77319.
;
;   eqsat compare -target x86-64-v3 extra-use.ll

; With one use the difference is neutral to negate, and the fneg goes.
define float @one_use(float %a, float %b, float %c) {
  %difference = fsub nsz float %a, %b
  %product = fmul float %difference, %c
  %r = fneg float %product
  ret float %r
}

; A second use makes it expensive to negate, though the new user could take either sign.
; Without AVX the code is no shorter: the result lands in %b's register, and a copy takes the fneg's place.
define float @two_uses(float %a, float %b, float %c, ptr %out) {
  %difference = fsub nsz float %a, %b
  %sum = fadd float %c, %difference
  store float %sum, ptr %out
  %product = fmul float %difference, %c
  %r = fneg float %product
  ret float %r
}
