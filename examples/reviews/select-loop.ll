; The fadd/fsub loop through a select, from LLVM review D140181.
;
;   eqsat optimize -target x86-64 -engine greedy -greedy-accept neutral select-loop.ll
;   eqsat compare -target x86-64 select-loop.ll

; Each arm is neutral to negate, so the select is. A combiner that takes neutral steps turns the
; fadd into an fsub of the negated select, and that fsub back into an fadd, for ever.
define float @loops(i1 %c, float %a, float %b, float %d, float %e, float %z) {
  %left = fsub nsz float %a, %b
  %right = fsub nsz float %d, %e
  %chosen = select i1 %c, float %left, float %right
  %negated = fneg float %chosen
  %sum = fadd float %z, %negated
  ret float %sum
}

; To refuse such steps ends the loop, and loses this: the fadd must become an fsub, for no gain of
; its own, before the fneg can go.
define float @stuck(i1 %c, float %a, float %b, float %d, float %e, float %z, ptr %out) {
  %left = fsub nsz float %a, %b
  %right = fsub nsz float %d, %e
  %chosen = select i1 %c, float %left, float %right
  %negated = fneg float %chosen
  store float %negated, ptr %out
  %sum = fadd float %z, %chosen
  ret float %sum
}
