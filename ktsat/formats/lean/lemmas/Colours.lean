import lemmas.Families
/-! ## Two short arguments -/

section
variable {a b : Nat} {closed : Bool}

theorem colour_after {m n : Nat} {p q : Square} (move : (rectangle a b m n).move p q) :
    (p.1 + p.2 + (a + b)) % 2 = (q.1 + q.2) % 2 := by
  have := rectangle_move.mp move
  have := distance_cases p.1 q.1
  have := distance_cases p.2 q.2
  omega

/-- If every move changes colour, a closed tour has as many squares of each. So an odd x odd board has none. -/
theorem byColours (odd : (a + b) % 2 = 1) : Settles a b true ⟨1, 2⟩ ⟨1, 2⟩ false := .no fun i j route tour => by
  let colour (p : Square) := (p.1 + p.2) % 2
  have changes : total (fun e => colour e.1 + colour e.2) (moves true route) = total (fun _ => 1) (moves true route) :=
    total_congr fun e he => by
      have := colour_after (tour.legal e he)
      simp only [colour]; omega
  rw [total_add, total_tails, total_heads, total_tails fun _ => 1,
    total_perm (f := fun _ => 1) (tour.perm (rectangleListing ..))] at changes
  simp only [rectangleListing, product, total_flatMap, total_map, total_const, List.length_range] at changes
  grind

theorem constant_along {V : Type} {f : V → Nat} {x : V} {l : List V}
    (h : ∀ e ∈ moves closed (x :: l), f e.1 = f e.2) : ∀ y ∈ x :: l, f y = f x := by
  have along (ending : List V) (h : ∀ e ∈ (x :: l).zip (l ++ ending), f e.1 = f e.2) : ∀ y ∈ l, f y = f x := by
    clear ‹∀ e ∈ moves _ _, _›
    induction l generalizing x with
    | nil => simp
    | cons z l ih => simp only [List.cons_append, List.zip_cons_cons, List.forall_mem_cons] at *; grind
  simpa using along _ h

/-- If every move keeps something that differs between two squares side by side, no tour joins those two. -/
theorem byInvariant (f : Square → Nat) (kept : ∀ p q, (rectangle a b 0 0).move p q → f p = f q)
    (differs : f (0, 0) ≠ f (0, 1)) : Settles a b closed ⟨1, 1⟩ ⟨2, 1⟩ false := .no fun i j route tour => by
  have left := (tour.everywhere (0, 0)).mpr (by simp [rectangle_square]; omega)
  have right := (tour.everywhere (0, 1)).mpr (by simp [rectangle_square]; omega)
  obtain ⟨x, l, rfl⟩ := List.exists_cons_of_ne_nil (List.ne_nil_of_mem left)
  have := constant_along (f := f) fun e he => kept _ _ (tour.legal e he)
  grind

/-- That is so of the colour if a + b is even, and of the column's remainder by a common factor of a and b. -/
theorem byStayingApart (h : (a + b) % 2 = 0 ∨ 1 < a.gcd b) : Settles a b closed ⟨1, 1⟩ ⟨2, 1⟩ false := by
  rcases h with h | h
  · refine byInvariant (fun p => (p.1 + p.2) % 2) (fun p q move => ?_) (by simp)
    have := colour_after move
    omega
  · refine byInvariant (fun p => p.2 % a.gcd b) (fun p q move => ?_) (by simp [Nat.mod_eq_of_lt h])
    obtain ⟨k, hk⟩ : a.gcd b ∣ distance p.2 q.2 := by
      rcases rectangle_move.mp move with h | h <;> simp [h.2, Nat.gcd_dvd_left, Nat.gcd_dvd_right]
    rcases hk ▸ distance_cases p.2 q.2 with h | h <;> rw [h, Nat.add_mul_mod_self_left]
end
