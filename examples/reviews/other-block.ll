; The modifier stuck in another block, from LLVM review D150347. Instructions are selected block by
; block, so a sign is free only in the block of its user. A copy in one arm gains nothing while the
; other arm still needs the first.
;
;   eqsat compare -target amdgpu other-block.ll

; The review's own case. Its fix, a hook in CodeGenPrepare, makes the copies inside llc,
; so there is nothing left to gain.
define void @negated(i1 %c, float %x, float %y, ptr %p, ptr %q) {
entry:
  %negated = fneg float %x
  br i1 %c, label %left, label %right
left:
  %product = fmul float %negated, %y
  store volatile float %product, ptr %p
  ret void
right:
  %least = call float @llvm.minnum.f32(float %negated, float %y)
  store float %least, ptr %q
  ret void
}

; The same with an inversion, which that hook does not know.
define void @inverted(i1 %c, i32 %x, i32 %y, ptr %p, ptr %q) {
entry:
  %inverted = xor i32 %x, -1
  br i1 %c, label %left, label %right
left:
  %cleared = and i32 %inverted, %y
  store volatile i32 %cleared, ptr %p
  ret void
right:
  %filled = or i32 %inverted, %y
  store i32 %filled, ptr %q
  ret void
}

declare float @llvm.minnum.f32(float, float)
