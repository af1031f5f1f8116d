; A product with two users. A greedy combiner leaves the negation alone, since neither user can
; take the sign without the other.
define float @shared_product(float %a, float %b, float %x, ptr %out) {
  %neg = fneg float %a
  %product = fmul float %neg, %b
  %sum = fadd float %x, %product
  store float %sum, ptr %out
  %scaled = fmul float %product, 5.0
  ret float %scaled
}

; The least element, found as the inverted maximum of the inverted elements.
define i32 @least(ptr %first, ptr %end, i32 %bound) {
entry:
  %start = xor i32 %bound, -1
  br label %loop

loop:
  %most = phi i32 [ %start, %entry ], [ %next, %loop ]
  %at = phi ptr [ %first, %entry ], [ %after, %loop ]
  %element = load i32, ptr %at
  %inverted = xor i32 %element, -1
  %next = call i32 @llvm.umax.i32(i32 %most, i32 %inverted)
  %after = getelementptr i32, ptr %at, i64 1
  %done = icmp eq ptr %after, %end
  br i1 %done, label %exit, label %loop

exit:
  %result = xor i32 %next, -1
  ret i32 %result
}

declare i32 @llvm.umax.i32(i32, i32)
