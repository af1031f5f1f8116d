; Twenty folds that pull requests to llvm/llvm-project proposed from 2024 to 2026, each under its number.

; 185524
define i1 @src_trunc_usub_sat(i8 %x) {
  %s = call i8 @llvm.usub.sat.i8(i8 1, i8 %x)
  %r = trunc i8 %s to i1
  ret i1 %r
}
define i1 @tgt_trunc_usub_sat(i8 %x) {
  %r = icmp eq i8 %x, 0
  ret i1 %r
}

; 173768
define i32 @src_umin_ctlz(i32 %x, i32 %y) {
  %a = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %b = call i32 @llvm.ctlz.i32(i32 %y, i1 false)
  %r = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  ret i32 %r
}
define i32 @tgt_umin_ctlz(i32 %x, i32 %y) {
  %o = or i32 %x, %y
  %r = call i32 @llvm.ctlz.i32(i32 %o, i1 false)
  ret i32 %r
}

; 215130
define i64 @src_uadd_sat_sub(i64 %x, i64 %C) {
  %s = call i64 @llvm.uadd.sat.i64(i64 %x, i64 %C)
  %n = sub i64 0, %C
  %r = add i64 %s, %n
  ret i64 %r
}
define i64 @tgt_uadd_sat_sub(i64 %x, i64 %C) {
  %n = xor i64 %C, -1
  %r = call i64 @llvm.umin.i64(i64 %x, i64 %n)
  ret i64 %r
}

; 185259
define i8 @src_narrow_sat(i8 %a, i8 %b) {
  %x = zext i8 %a to i16
  %y = zext i8 %b to i16
  %s = add nuw nsw i16 %x, %y
  %m = call i16 @llvm.umin.i16(i16 %s, i16 255)
  %r = trunc nuw i16 %m to i8
  ret i8 %r
}
define i8 @tgt_narrow_sat(i8 %a, i8 %b) {
  %r = call i8 @llvm.uadd.sat.i8(i8 %a, i8 %b)
  ret i8 %r
}

; 205383
define i32 @src_lowest_bit(i32 %x) {
  %n = sub i32 0, %x
  %l = and i32 %x, %n
  %z = call i32 @llvm.ctlz.i32(i32 %l, i1 true)
  %r = sub i32 31, %z
  ret i32 %r
}
define i32 @tgt_lowest_bit(i32 %x) {
  %r = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  ret i32 %r
}

; 187098
define i8 @src_udiv_shl(i8 %x, i8 %y, i8 %z) {
  %d = shl nuw i8 %y, %z
  %r = udiv i8 %x, %d
  ret i8 %r
}
define i8 @tgt_udiv_shl(i8 %x, i8 %y, i8 %z) {
  %s = lshr i8 %x, %z
  %r = udiv i8 %s, %y
  ret i8 %r
}

; 112407
define i8 @src_mul_lshr(i8 noundef %x, i8 %C) {
  %s = lshr exact i8 %x, %C
  %p = shl i8 1, %C
  %m = add i8 %p, 1
  %r = mul i8 %s, %m
  ret i8 %r
}
define i8 @tgt_mul_lshr(i8 noundef %x, i8 %C) {
  %s = lshr exact i8 %x, %C
  %r = add i8 %x, %s
  ret i8 %r
}

; 178002
define i16 @src_select_ctpop(i1 %c, i16 %x, i16 %y) {
  %a = call i16 @llvm.ctpop.i16(i16 %x)
  %b = call i16 @llvm.ctpop.i16(i16 %y)
  %r = select i1 %c, i16 %a, i16 %b
  ret i16 %r
}
define i16 @tgt_select_ctpop(i1 %c, i16 %x, i16 %y) {
  %s = select i1 %c, i16 %x, i16 %y
  %r = call i16 @llvm.ctpop.i16(i16 %s)
  ret i16 %r
}

; 221920
define <2 x i4> @src_split_mask(<2 x i4> %x, <2 x i4> %y) {
  %in = and <2 x i4> %x, %y
  %out = xor <2 x i4> %in, %y
  %r = add <2 x i4> %in, %out
  ret <2 x i4> %r
}
define <2 x i4> @tgt_split_mask(<2 x i4> %x, <2 x i4> %y) {
  ret <2 x i4> %y
}

; 119316
define i8 @src_sub_masks(i8 %x, i8 %C1, i8 %C2) {
  %both = and i8 %C1, %C2
  %within = icmp eq i8 %both, %C2
  call void @llvm.assume(i1 %within)
  %a = and i8 %x, %C1
  %b = and i8 %x, %C2
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_sub_masks(i8 %x, i8 %C1, i8 %C2) {
  %m = xor i8 %C1, %C2
  %r = and i8 %x, %m
  ret i8 %r
}

; 164325
define i1 @src_or_above_sum(i32 %x, i32 %y) {
  %o = or i32 %x, %y
  %s = add i32 %x, %y
  %r = icmp ugt i32 %o, %s
  ret i1 %r
}
define i1 @tgt_or_above_sum(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %r = icmp ugt i32 %x, %s
  ret i1 %r
}

; 216607
define i1 @src_sadd_overflow(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  %p = xor i32 %s, %a
  %q = xor i32 %s, %b
  %both = and i32 %p, %q
  %r = icmp slt i32 %both, 0
  ret i1 %r
}
define i1 @tgt_sadd_overflow(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %r = extractvalue { i32, i1 } %pair, 1
  ret i1 %r
}

; 191723
define i32 @src_zext_offset(i8 range(i8 4, 0) %x) {
  %d = add i8 %x, -4
  %z = zext i8 %d to i32
  %r = add i32 %z, 4
  ret i32 %r
}
define i32 @tgt_zext_offset(i8 range(i8 4, 0) %x) {
  %r = zext i8 %x to i32
  ret i32 %r
}

; 121628
define i1 @src_same_index(ptr %p, ptr %q, i64 %i) {
  %a = getelementptr nuw i32, ptr %p, i64 %i
  %b = getelementptr nuw i32, ptr %q, i64 %i
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_same_index(ptr %p, ptr %q, i64 %i) {
  %r = icmp ult ptr %p, %q
  ret i1 %r
}

; 98649
define i64 @src_rebased(ptr %p, i64 %x) {
  %a = ptrtoint ptr %p to i64
  %d = sub i64 %x, %a
  %q = getelementptr i8, ptr %p, i64 %d
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}
define i64 @tgt_rebased(ptr %p, i64 %x) {
  ret i64 %x
}

; 118195
define i8 @src_umax_sub(i8 %x, i8 %C) {
  %m = call i8 @llvm.umax.i8(i8 %x, i8 %C)
  %n = sub i8 0, %C
  %r = add i8 %m, %n
  ret i8 %r
}
define i8 @tgt_umax_sub(i8 %x, i8 %C) {
  %r = call i8 @llvm.usub.sat.i8(i8 %x, i8 %C)
  ret i8 %r
}

; 99245
define i32 @src_mirrored_selects(i1 %c1, i1 %c2, i32 %a, i32 %b) {
  %s = select i1 %c1, i32 %a, i32 %b
  %t = select i1 %c1, i32 %b, i32 %a
  %r = select i1 %c2, i32 %s, i32 %t
  ret i32 %r
}
define i32 @tgt_mirrored_selects(i1 %c1, i1 %c2, i32 %a, i32 %b) {
  %c = xor i1 %c1, %c2
  %r = select i1 %c, i32 %b, i32 %a
  ret i32 %r
}

; 185848
define i1 @src_ordered_fptrunc(double %x) {
  %t = fptrunc double %x to float
  %r = fcmp ord float %t, 0.0
  ret i1 %r
}
define i1 @tgt_ordered_fptrunc(double %x) {
  %r = fcmp ord double %x, 0.0
  ret i1 %r
}

; 192182
define double @src_scrubbed_nan(double %x, double %y, double %k) {
  %number = fcmp ord double %x, 0.0
  %clean = select i1 %number, double %x, double %y
  %size = call double @llvm.fabs.f64(double %clean)
  %differs = fcmp one double %size, %k
  %r = select i1 %differs, double %clean, double %y
  ret double %r
}
define double @tgt_scrubbed_nan(double %x, double %y, double %k) {
  %size = call double @llvm.fabs.f64(double %x)
  %differs = fcmp one double %size, %k
  %r = select i1 %differs, double %x, double %y
  ret double %r
}

; 137323
define i64 @src_from_null(i64 %i, i64 %j) {
  %p = getelementptr i8, ptr null, i64 %i
  %q = getelementptr i8, ptr %p, i64 %j
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}
define i64 @tgt_from_null(i64 %i, i64 %j) {
  %r = add i64 %i, %j
  ret i64 %r
}
