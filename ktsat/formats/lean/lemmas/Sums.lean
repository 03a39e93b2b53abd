/-! ## Sums, and sets as bits

Lean's kernel is quick on natural numbers, however large, and slow on all else. So every sum here is
of natural numbers, a set is the bits of one, and a table is its digits. -/

section
variable {α β : Type} {f g : α → Nat} {l k : List α}

def total (f : α → Nat) : List α → Nat
  | [] => 0
  | x :: rest => Nat.add (f x) (total f rest)

@[simp] theorem total_nil : total f [] = 0 := rfl
@[simp] theorem total_cons {x : α} : total f (x :: l) = f x + total f l := rfl

@[simp] theorem total_append : total f (l ++ k) = total f l + total f k := by
  induction l <;> simp [*, Nat.add_assoc]

@[simp] theorem total_map (h : β → α) (l : List β) : total f (l.map h) = total (fun x => f (h x)) l := by
  induction l <;> simp [*]

@[simp] theorem total_flatMap (h : β → List α) (l : List β) :
    total f (l.flatMap h) = total (fun x => total f (h x)) l := by
  induction l <;> simp [*]

theorem total_filter (p : α → Bool) : total f (l.filter p) = total (fun x => if p x then f x else 0) l := by
  induction l with
  | nil => rfl
  | cons x l ih => by_cases h : p x <;> simp [h, ih]

theorem total_add : total (fun x => f x + g x) l = total f l + total g l := by
  induction l <;> simp [*]; omega

theorem total_mul (c : Nat) : total (fun x => c * f x) l = c * total f l := by
  induction l <;> simp [*, Nat.mul_add]

theorem total_const (c : Nat) : total (fun _ => c) l = l.length * c := by
  induction l <;> simp [*, Nat.add_mul, Nat.add_comm]

theorem total_congr (h : ∀ x ∈ l, f x = g x) : total f l = total g l := by
  induction l <;> simp_all

theorem total_perm (h : l.Perm k) : total f l = total f k := by
  induction h <;> (try simp only [total_cons]) <;> omega

/-- If each term has a partner in another sum, and no two share one, then the other sum is no smaller. -/
theorem total_le_of_partners (R : α → α → Prop) (alike : ∀ x y, R x y → f x = f y)
    (apart : l.Pairwise fun x y => ∀ z, R x z → ¬ R y z) (partner : ∀ x ∈ l, ∃ z ∈ k, R x z) :
    total f l ≤ total f k := by
  induction l generalizing k with
  | nil => simp
  | cons x l ih =>
    obtain ⟨z, mem, xz⟩ := partner x (by simp)
    obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
    obtain ⟨others, apart⟩ := List.pairwise_cons.mp apart
    have := ih (k := before ++ after) apart fun y hy => by
      obtain ⟨w, hw, yw⟩ := partner y (by simp [hy])
      exact ⟨w, by have := others y hy z xz; grind, yw⟩
    have := alike x z xz
    simp at *; omega

/-- The pigeonhole principle. -/
theorem length_le_of_subset (once : l.Nodup) (sub : ∀ x ∈ l, x ∈ k) : l.length ≤ k.length := by
  simpa [total_const] using total_le_of_partners (f := fun _ => 1) (k := k) Eq (by simp)
    (once.imp (by grind)) (fun x hx => ⟨x, sub x hx, rfl⟩)

theorem nodup_map {h : α → β} (once : l.Nodup) (inj : ∀ x y, h x = h y → x = y) : (l.map h).Nodup :=
  List.pairwise_map.mpr (once.imp (by grind))

/-- All pairs from two lists, joined by `join`. -/
def product {γ : Type} (join : α → β → γ) (l : List α) (k : List β) : List γ :=
  l.flatMap fun x => k.map (join x)

theorem product_nodup {γ : Type} {join : α → β → γ} {k : List β} (hl : l.Nodup) (hk : k.Nodup)
    (inj : ∀ x y x' y', join x y = join x' y' → x = x' ∧ y = y') : (product join l k).Nodup :=
  List.pairwise_flatMap.mpr ⟨fun _ _ => nodup_map hk (by grind), hl.imp (by grind)⟩

/-- Entry `i` of a table whose entries have so many bits. -/
def digit (bits table i : Nat) : Nat := Nat.mod (Nat.shiftRight table (Nat.mul bits i)) (Nat.pow 2 bits)

def setOf (number : α → Nat) : List α → Nat
  | [] => 0
  | x :: rest => Nat.lor (Nat.pow 2 (number x)) (setOf number rest)

theorem mem_setOf {number : α → Nat} {x : α} (h : x ∈ l) : (setOf number l).testBit (number x) := by
  induction h <;> show (2 ^ _ ||| _ : Nat).testBit _ = true <;> simp [*]

/-- Whether no two have the same number, and none has one in the set `seen`. -/
def allDifferent (number : α → Nat) : List α → Nat → Bool
  | [], _ => true
  | x :: rest, seen =>
    !seen.testBit (number x) && allDifferent number rest (Nat.lor seen (Nat.pow 2 (number x)))

theorem allDifferent_sound {number : α → Nat} {seen : Nat} (h : allDifferent number l seen) :
    l.Nodup ∧ ∀ x ∈ l, ¬ seen.testBit (number x) := by
  induction l generalizing seen with
  | nil => simp
  | cons x l ih =>
    simp only [allDifferent, Bool.and_eq_true] at h
    have := ih (seen := seen ||| 2 ^ number x) h.2
    simp only [Nat.testBit_or, Nat.testBit_two_pow] at this
    grind
end
