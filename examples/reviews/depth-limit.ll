; The depth limit, from LLVM reviews D77319 and D159056. Both recursions give up six operations down.
;
;   eqsat compare -target x86-64-v3 depth-limit.ll
;   eqsat compare -target x86-64-v3 -greedy-depth 8 depth-limit.ll

; The difference could be taken the other way round, but it is the eighth operation below the fneg.
; Without AVX the code is no shorter: the result lands in %b's register, and a copy takes the fneg's place.
define float @product(float %a, float %b, float %x, float %y) {
  %v1 = fsub nsz float %a, %b
  %v2 = fmul float %v1, %x
  %v3 = fdiv float %v2, %y
  %v4 = fmul float %v3, %x
  %v5 = fdiv float %v4, %y
  %v6 = fmul float %v5, %x
  %v7 = fdiv float %v6, %y
  %v8 = fmul float %v7, %x
  %r = fneg float %v8
  ret float %r
}

; The constant could absorb the inversion, as far down.
define i32 @maximum(i32 %x, ptr %p) {
  %v1 = sub i32 7, %x
  %l2 = load volatile i32, ptr %p
  %k2 = sub i32 20, %l2
  %v2 = call i32 @llvm.smax.i32(i32 %v1, i32 %k2)
  %l3 = load volatile i32, ptr %p
  %k3 = sub i32 30, %l3
  %v3 = call i32 @llvm.umin.i32(i32 %v2, i32 %k3)
  %l4 = load volatile i32, ptr %p
  %k4 = sub i32 40, %l4
  %v4 = call i32 @llvm.smax.i32(i32 %v3, i32 %k4)
  %l5 = load volatile i32, ptr %p
  %k5 = sub i32 50, %l5
  %v5 = call i32 @llvm.umin.i32(i32 %v4, i32 %k5)
  %l6 = load volatile i32, ptr %p
  %k6 = sub i32 60, %l6
  %v6 = call i32 @llvm.smax.i32(i32 %v5, i32 %k6)
  %l7 = load volatile i32, ptr %p
  %k7 = sub i32 70, %l7
  %v7 = call i32 @llvm.umin.i32(i32 %v6, i32 %k7)
  %l8 = load volatile i32, ptr %p
  %k8 = sub i32 80, %l8
  %v8 = call i32 @llvm.smax.i32(i32 %v7, i32 %k8)
  %r = xor i32 %v8, -1
  ret i32 %r
}

declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
