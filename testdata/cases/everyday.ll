; Small forms of what most often goes to waste in the two corpora, named <family>_<what>.
; everyday-best.ll has the better form of each, which wins on some targets and may lose on others.

; Two arrays of one struct share base + index.
define float @gep_two_arrays(ptr %p, i64 %i) {
  %a = getelementptr inbounds float, ptr %p, i64 %i
  %u = load float, ptr %a
  %q = getelementptr inbounds nuw i8, ptr %p, i64 12
  %b = getelementptr inbounds float, ptr %q, i64 %i
  %v = load float, ptr %b
  %r = fadd float %u, %v
  ret float %r
}

; A constant leaves an index that was computed in another block.
define void @gep_constant_leaves_index(ptr %p, ptr %q, i64 %i, i1 zeroext %c) {
  %j = add nuw nsw i64 %i, 1
  store i64 %j, ptr %q
  br i1 %c, label %t, label %e
t:
  %a = getelementptr [24 x i8], ptr %p, i64 %i
  %u = load i64, ptr %a
  %b = getelementptr [24 x i8], ptr %p, i64 %j
  store i64 %u, ptr %b
  br label %e
e:
  ret void
}

; The extension moves inward, to values already extended.
define i32 @ext_inward(ptr %p, i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %u = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %u
  %v = getelementptr i8, ptr %p, i64 %y
  store i8 1, ptr %v
  %d = sub nsw i32 %a, %b
  %z = sext i32 %d to i64
  %w = getelementptr i32, ptr %p, i64 %z
  %r = load i32, ptr %w
  ret i32 %r
}

; A narrow phi is widened, so the loads extend.
define i32 @ext_widen_phi(i1 zeroext %c, ptr %p, ptr %q) {
  br i1 %c, label %a, label %b
a:
  %x = load i16, ptr %p
  store i8 0, ptr %q
  br label %j
b:
  %y = load i16, ptr %q
  store i32 0, ptr %p
  br label %j
j:
  %v = phi i16 [ %x, %a ], [ %y, %b ]
  %r = sext i16 %v to i32
  ret i32 %r
}

; Zext nneg as sext, which exists already.
define void @ext_nneg_as_sext(ptr %p, ptr %q, i32 %n) {
  %s = sext i32 %n to i64
  store i64 %s, ptr %q
  %c = icmp sgt i32 %n, 0
  br i1 %c, label %t, label %e
t:
  %z = zext nneg i32 %n to i64
  store i64 %z, ptr %p
  br label %e
e:
  ret void
}

; Equality tests the xor that is needed anyway.
define i64 @cmp_on_xor(i64 %a, i64 %b) {
  %x = xor i64 %a, %b
  %c = icmp eq i64 %a, %b
  br i1 %c, label %t, label %e
t:
  %u = tail call i64 @g()
  ret i64 %u
e:
  %r = call i64 @llvm.cttz.i64(i64 %x, i1 true)
  ret i64 %r
}

; The compare uses the extended value.
define i64 @cmp_on_extended(ptr %p, i16 %a, i16 %b) {
  %v = add i16 %a, %b
  %c = icmp ugt i16 %v, 79
  br i1 %c, label %t, label %e
t:
  %u = tail call i64 @g()
  ret i64 %u
e:
  %z = zext nneg i16 %v to i64
  %q = getelementptr i64, ptr %p, i64 %z
  %r = load i64, ptr %q
  ret i64 %r
}

; Twins in sibling blocks are hoisted (size only).
define void @place_hoist_siblings(i1 zeroext %c, i64 %a, i64 %b, ptr %p, ptr %q) {
  br i1 %c, label %t, label %e
t:
  %x = mul i64 %a, %b
  store i8 0, ptr %q
  store i64 %x, ptr %p
  ret void
e:
  store i16 0, ptr %p
  %y = mul i64 %a, %b
  store i64 %y, ptr %q
  ret void
}

; A shift is copied into the block where it folds.
define i64 @place_copy_shift(i1 zeroext %c, i64 %a, i64 %b, ptr %p) {
  %s = shl i64 %a, 3
  %x = add i64 %s, %b
  store i64 %x, ptr %p
  br i1 %c, label %t, label %e
t:
  %v = load volatile i64, ptr %p
  %y = add i64 %s, %v
  ret i64 %y
e:
  ret i64 0
}

; One copy of a constant for two blocks.
define i32 @const_one_copy(i32 %a, i32 %b, ptr %p) {
  %c = icmp ult i32 %a, 11059
  br i1 %c, label %t, label %e
t:
  store i8 0, ptr %p
  %v = load volatile i32, ptr %p
  %z = icmp eq i32 %v, 0
  br i1 %z, label %u, label %e
u:
  %r = xor i32 %b, 11059
  ret i32 %r
e:
  ret i32 0
}

; One copy of a float constant.
define float @const_one_float_copy(float %a, float %b, ptr %p) {
  %c = fcmp olt float %a, 3.0
  br i1 %c, label %t, label %e
t:
  %v = load volatile i32, ptr %p
  %z = icmp eq i32 %v, 0
  br i1 %z, label %u, label %e
u:
  %r = fdiv float 3.0, %b
  ret float %r
e:
  ret float %a
}

; A two-lane tree that costs more than its scalars.
define float @vec_cheaper_as_scalars(float %a, float %b, float %c, float %d) {
  %u0 = insertelement <2 x float> poison, float %a, i64 0
  %u = insertelement <2 x float> %u0, float %b, i64 1
  %v0 = insertelement <2 x float> poison, float %c, i64 0
  %v = insertelement <2 x float> %v0, float %d, i64 1
  %m = fmul <2 x float> %u, %v
  %x = extractelement <2 x float> %m, i64 0
  %y = extractelement <2 x float> %m, i64 1
  %r = fdiv float %x, %y
  ret float %r
}

; Three shuffles are one.
define <4 x float> @vec_three_shuffles(<4 x float> %a, <4 x float> %b) {
  %x = shufflevector <4 x float> %a, <4 x float> %b, <2 x i32> <i32 2, i32 6>
  %y = shufflevector <4 x float> %a, <4 x float> poison, <2 x i32> <i32 2, i32 2>
  %r = shufflevector <2 x float> %y, <2 x float> %x, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x float> %r
}

; Two selects of constants share one shift.
define i64 @select_share_shift(i1 zeroext %c, ptr %p) {
  %a = select i1 %c, i64 -4503599627370496, i64 9218868437227405312
  store i64 %a, ptr %p
  %b = select i1 %c, i64 -9223372036854775808, i64 0
  ret i64 %b
}

; The operation moves into the select.
define i32 @select_takes_operation(i32 %a, i32 %b, i32 %x) {
  %c = icmp slt i32 %a, %b
  %s = select i1 %c, i32 8, i32 0
  %r = or i32 %s, %x
  ret i32 %r
}

; Narrow vectors are added before they are widened.
define <16 x i32> @reassoc_add_before_widening(<16 x i32> %s, <16 x i8> %a, <16 x i8> %b) {
  %x = zext <16 x i8> %a to <16 x i32>
  %y = zext <16 x i8> %b to <16 x i32>
  %t = add <16 x i32> %s, %x
  %r = add <16 x i32> %t, %y
  ret <16 x i32> %r
}

; Regrouping lets both products fuse.
define i64 @reassoc_products_fuse(i64 %a, i64 %b, i64 %c, i64 %d, ptr %p) {
  %x = mul i64 %b, %a
  %y = mul i64 %d, %c
  %e = load i64, ptr %p
  %s = add i64 %y, %x
  %r = add i64 %s, %e
  ret i64 %r
}

; Regrouping lets both products fuse.
define float @float_products_fuse(float %a, float %b, float %c, float %d, ptr %p) {
  %x = fmul fast float %a, %b
  %y = fmul fast float %c, %d
  %e = load float, ptr %p
  %s = fsub fast float %x, %y
  %r = fadd fast float %e, %s
  ret float %r
}

; A product reuses one that exists.
define float @float_reuse_product(float %a, float %b, float %c, ptr %p) {
  %t = fmul fast float %c, %a
  store float %t, ptr %p
  %v = fmul fast float %b, %a
  %w = fmul fast float %v, %c
  ret float %w
}

declare i64 @g()
declare i64 @llvm.cttz.i64(i64, i1)
