; Flags that are lost or merged away, from LLVM review D10403. Twins that differ in their flags may
; be one instruction only with the flags that both have. That is sound, but it cannot be taken back.
;
;   eqsat compare -target x86-64 flags.ll

; The first fold, of the negation into the difference, drops the nsw. With it the negation could have
; crossed the sext and cancelled the other.
define i64 @lost(i32 %a, i32 %b) {
  %difference = sub i32 %a, %b
  %negated = sub nsw i32 0, %difference
  %wide = sext i32 %negated to i64
  %r = sub i64 0, %wide
  ret i64 %r
}

; To merge the two negations saves one instruction and drops the nsw. To cancel the second saves two.
define i64 @merged(i32 %a, ptr %out) {
  %plain = sub i32 0, %a
  store i32 %plain, ptr %out
  %negated = sub nsw i32 0, %a
  %wide = sext i32 %negated to i64
  %r = sub i64 0, %wide
  ret i64 %r
}
