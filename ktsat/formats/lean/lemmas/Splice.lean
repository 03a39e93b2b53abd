import lemmas.Circuits
/-! ## Splicing

To *splice* is to replace a move of a circuit, the *hook*, by a detour through other nodes. -/

structure Detour (V : Type) where
  hook : V × V
  path : List V

def Detour.moves {V : Type} (d : Detour V) : List (V × V) := chain d.hook.1 d.path d.hook.2

def Detour.map {V W : Type} (f : V → W) (d : Detour V) : Detour W := ⟨Prod.map f f d.hook, d.path.map f⟩

section
variable {V : Type} {c : List V}

theorem splice_chain {x y u v : V} {l : List V} (path : List V) (h : (u, v) ∈ chain x l y) :
    ∃ longer : List V, longer.Perm (path ++ l) ∧
      ((u, v) :: chain x longer y).Perm (chain u path v ++ chain x l y) := by
  classical
  induction l generalizing x with
  | nil =>
    obtain ⟨rfl, rfl⟩ : u = x ∧ v = y := by simpa [chain] using h
    exact ⟨path, by simp, (List.perm_append_singleton _ _).symm⟩
  | cons z l ih =>
    rcases List.mem_cons.mp h with h | h
    · cases h
      exact ⟨path ++ v :: l, .refl _, by rw [chain_append]; exact List.perm_middle.symm⟩
    · obtain ⟨longer, nodes, steps⟩ := ih h
      exact ⟨z :: longer, (nodes.cons z).trans List.perm_middle.symm,
        (List.Perm.swap ..).trans ((steps.cons _).trans List.perm_middle.symm)⟩

/-- The circuit `after` has the moves of `before` and the new ones. It has no others, and lacks only hooks. -/
structure Spliced (hooks new : List (V × V)) (before after : List V) : Prop where
  keeps : ∀ e, Has (moves true before) e → ¬ Has hooks e → Has (moves true after) e
  gains : ∀ e, Has new e → ¬ Has hooks e → Has (moves true after) e
  only : ∀ e ∈ moves true after, Has (moves true before) e ∨ Has new e

/-- The circuit may pass the hook in either direction. -/
theorem splice (d : Detour V) (h : Has (moves true c) d.hook) :
    ∃ after : List V, after.Perm (d.path ++ c) ∧ Spliced [d.hook] d.moves c after := by
  obtain ⟨⟨u, v⟩, path⟩ := d
  obtain ⟨x, l, rfl⟩ := List.exists_cons_of_ne_nil (l := c) (by rintro rfl; simp [Has] at h)
  obtain ⟨longer, nodes, hook, new, same, isNew, steps⟩ : ∃ longer : List V, longer.Perm (path ++ l) ∧ ∃ hook new,
      Same (u, v) hook ∧ (∀ e, Has new e ↔ Has (chain u path v) e) ∧
        ∀ e, e ∈ hook :: chain x longer x ↔ e ∈ new ++ chain x l x := by
    rw [moves_closed] at h
    rcases h with h | h
    · obtain ⟨longer, nodes, steps⟩ := splice_chain path h
      exact ⟨longer, nodes, _, _, .inl rfl, fun _ => .rfl, fun _ => steps.mem_iff⟩
    · obtain ⟨longer, nodes, steps⟩ := splice_chain (u := v) (v := u) path.reverse h
      exact ⟨longer, nodes.trans (path.reverse_perm.append_right l), _, _, .inr rfl,
        by simp [Has, mem_chain_reverse, or_comm], fun _ => steps.mem_iff⟩
  refine ⟨x :: longer, (nodes.cons x).trans List.perm_middle.symm, fun e => ?_, fun e => ?_, fun e => ?_⟩ <;>
  · have := steps e
    have := steps e.swap
    have := isNew e
    simp only [moves_closed, Detour.moves, Has] at *
    grind

/-- Several hooks, one after another. They are distinct, so each is still there when its turn comes. -/
theorem splice_all (ds : List (Detour V)) (distinct : Distinct (ds.map (·.hook)))
    (h : ∀ e ∈ ds.map (·.hook), Has (moves true c) e) :
    ∃ after : List V, after.Perm (ds.flatMap (·.path) ++ c) ∧
      Spliced (ds.map (·.hook)) (ds.flatMap (·.moves)) c after := by
  induction ds with
  | nil => exact ⟨c, .refl _, fun _ h _ => h, by simp [Has], fun _ h => .inl (.inl h)⟩
  | cons d ds ih =>
    obtain ⟨unlike, distinct⟩ := List.pairwise_cons.mp distinct
    obtain ⟨middle, nodes, first⟩ := ih distinct fun e he => h e (.tail _ he)
    obtain ⟨after, more, second⟩ := splice d <| first.keeps _ (h _ (.head _)) fun has =>
      has.elim (unlike _ · (.inl rfl)) (unlike _ · (.inr rfl))
    refine ⟨after, by simpa using more.trans (nodes.append_left _), fun e => ?_, fun e => ?_, fun e he => ?_⟩
    · have := first.keeps e; have := second.keeps e
      simp only [Has, List.map_cons, List.mem_cons] at *; grind
    · have := first.gains e; have := second.keeps e; have := second.gains e
      simp only [Has, List.map_cons, List.flatMap_cons, List.mem_cons, List.mem_append] at *; grind
    · have := second.only e he; have := first.only e; have := first.only e.swap
      simp only [Has, List.flatMap_cons, List.mem_append, Prod.swap_swap] at *; grind
end
