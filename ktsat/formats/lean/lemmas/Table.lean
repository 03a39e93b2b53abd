import lemmas.Families
/-! ## Covering all sizes

Below a *threshold* we take each side by itself, and from there on each remainder by a period. That cuts all sizes
into finitely many families. The statement says the same throughout each of them, and a part must settle it. -/

structure Part (a b : Nat) (closed : Bool) where
  {rows cols : Sides}
  {verdict : Bool}
  settles : Settles a b closed rows cols verdict

def Sides.from (threshold period first : Nat) : Sides := ⟨first, if first < threshold then 0 else period⟩

def Sides.includes (large small : Sides) : Bool :=
  Nat.ble large.first small.first && Nat.beq (Nat.mod (Nat.sub small.first large.first) large.step) 0 &&
    Nat.beq (Nat.mod small.step large.step) 0

theorem Sides.includes_sound {large small : Sides} {x : Nat} (h : large.includes small) : small.Has x → large.Has x := by
  simp only [includes, Bool.and_eq_true, Nat.ble_eq, Nat.beq_eq] at h
  obtain ⟨start, hs⟩ : large.step ∣ small.first - large.first := Nat.dvd_of_mod_eq_zero h.1.2
  obtain ⟨stride, ht⟩ : large.step ∣ small.step := Nat.dvd_of_mod_eq_zero h.2
  rintro ⟨i, rfl⟩
  exact ⟨start + i * stride, by have := h.1.1; grind⟩

/-- Two sides that a statement cannot tell apart. -/
abbrev Alike (threshold modulus x y : Nat) : Prop := x = y ∨ threshold ≤ x ∧ threshold ≤ y ∧ x % modulus = y % modulus

theorem Sides.exists_from (threshold : Nat) {modulus period : Nat} (h : 0 < period ∧ modulus ∣ period) (x : Nat) :
    ∃ first, min x threshold ≤ first ∧ first < threshold + period ∧ (Sides.from threshold period first).Has x ∧
      Alike threshold modulus x first := by
  by_cases small : x < threshold
  · exact ⟨x, by omega, by omega, ⟨0, by simp [Sides.from]⟩, .inl rfl⟩
  · have := Nat.mod_lt (x - threshold) h.1
    have := Nat.mod_add_div' (x - threshold) period
    refine ⟨threshold + (x - threshold) % period, by omega, by omega, ⟨(x - threshold) / period, ?_⟩,
      .inr ⟨by omega, by omega, ?_⟩⟩
    · rw [Sides.from, if_neg (by omega)]; simp only; omega
    · rw [Nat.add_mod, Nat.mod_mod_of_dvd _ h.2, ← Nat.add_mod, Nat.add_sub_cancel' (by omega)]

/-- A statement about sizes, which repeats from a threshold on. -/
def Repeats (claim : Nat → Nat → Prop) (threshold modulus : Nat) : Prop :=
  ∀ m n m' n', Alike threshold modulus m m' → Alike threshold modulus n n' → (claim m n ↔ claim m' n')

/-- That is shown for each of its comparisons in turn. -/
macro "compare_each" : tactic => `(tactic|
  repeat' first | with_reducible (first | apply or_congr | apply and_congr | apply not_congr) | omega | exact Iff.rfl)

section
variable {a b : Nat} {closed : Bool} (parts : List (Part a b closed))
  (claim : Nat → Nat → Prop) [∀ m n, Decidable (claim m n)] (threshold modulus : Nat)

/-- Whether the parts bear out the claim on these rows, at every length from `least` on. Their own period will do. -/
def settleRow (rows : Sides) (least : Nat) : Bool :=
  let here := (parts ++ parts.map fun part => Part.mk part.settles.transpose).filter (·.rows.includes rows)
  let period := here.foldr (fun part period => Nat.lcm (max part.cols.step 1) period) modulus
  (0 < period ∧ modulus ∣ period : Bool) && (List.range (threshold + period)).all fun n =>
    n < least || here.any fun part =>
      part.cols.includes (.from threshold period n) && part.verdict == decide (claim rows.first n)

def settleAll (period : Nat) : Bool :=
  (0 < period ∧ modulus ∣ period : Bool) && 0 < threshold && (List.range (threshold + period)).all fun m =>
    m = 0 || settleRow parts claim threshold modulus (.from threshold period m) (min m threshold)

variable {claim threshold modulus}

theorem settleRow_sound (repeats : Repeats claim threshold modulus) {rows : Sides} {least m n : Nat}
    (h : settleRow parts claim threshold modulus rows least) (hm : rows.Has m)
    (alike : Alike threshold modulus m rows.first) (long : least ≤ min n threshold) :
    HasTour (rectangle a b m n) closed ↔ claim m n := by
  simp only [settleRow, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range, Bool.or_eq_true,
    List.any_eq_true, List.mem_filter, beq_iff_eq] at h
  obtain ⟨first, low, high, hn, alikeN⟩ := Sides.exists_from threshold h.1 n
  obtain ⟨part, ⟨_, hasRows⟩, hasCols, verdict⟩ := (h.2 first high).resolve_left (by omega)
  rw [part.settles m n (Sides.includes_sound hasRows hm) (Sides.includes_sound hasCols hn), verdict,
    repeats _ _ _ _ alike alikeN, decide_eq_true_eq]

theorem everyLength (repeats : Repeats claim threshold modulus) {m : Nat}
    (h : 0 < threshold ∧ settleRow parts claim threshold modulus ⟨m, 0⟩ 1) :
    ∀ n, 1 ≤ n → (HasTour (rectangle a b m n) closed ↔ claim m n) :=
  fun _ _ => settleRow_sound parts repeats h.2 ⟨0, rfl⟩ (.inl rfl) (by omega)

theorem everySize (repeats : Repeats claim threshold modulus) (period : Nat)
    (h : settleAll parts claim threshold modulus period) :
    ∀ m n, 1 ≤ m → m ≤ n → (HasTour (rectangle a b m n) closed ↔ claim m n) := by
  intro m n _ _
  simp only [settleAll, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range, Bool.or_eq_true] at h
  obtain ⟨first, low, high, hm, alike⟩ := Sides.exists_from threshold h.1.1 m
  exact settleRow_sound parts repeats ((h.2 first high).resolve_left (by omega)) hm alike (by omega)
end
