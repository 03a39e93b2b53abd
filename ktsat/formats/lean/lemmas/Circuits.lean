import definitions.Tour
import lemmas.Sums
/-! ## Circuits

A circuit is a list of nodes, read as a closed route. It leaves and enters each node once, it may begin
anywhere, and with three nodes or more it makes no move twice, even backwards. -/

section
variable {V W : Type} {x y : V} {l k c : List V} {e : V × V} {es : List (V × V)}

/-- The moves from `x`, through a list, to `y`. -/
def chain (x : V) : List V → V → List (V × V)
  | [], y => [(x, y)]
  | z :: l, y => (x, z) :: chain z l y

theorem chain_eq_zip : chain x l y = (x :: l).zip (l ++ [y]) := by
  induction l generalizing x <;> simp_all [chain]

@[simp] theorem moves_nil {closed : Bool} : moves closed ([] : List V) = [] := rfl

theorem moves_closed : moves true (x :: l) = chain x l x := by simp [moves, chain_eq_zip]

theorem chain_append {z : V} : chain x (l ++ z :: k) y = chain x l z ++ chain z k y := by
  induction l generalizing x <;> simp [chain, *]

theorem chain_map (f : V → W) : chain (f x) (l.map f) (f y) = (chain x l y).map (Prod.map f f) := by
  induction l generalizing x <;> simp [chain, *]

theorem moves_map (f : V → W) {closed : Bool} :
    moves closed (l.map f) = (moves closed l).map (Prod.map f f) := by
  cases closed <;> simp [moves, ← List.zip_map, List.map_take]

theorem mem_chain_reverse : e ∈ chain y l.reverse x ↔ e.swap ∈ chain x l y := by
  induction l generalizing x with
  | nil => grind [chain]
  | cons z l ih => simp only [List.reverse_cons, chain_append]; grind [chain]

theorem chain_tails : (chain x l y).map Prod.fst = x :: l := by
  induction l generalizing x <;> simp [chain, *]

theorem chain_heads : (chain x l y).map Prod.snd = l ++ [y] := by
  induction l generalizing x <;> simp [chain, *]

theorem chain_ends (h : e ∈ chain x l y) : e.1 ∈ x :: l ∧ e.2 ∈ l ++ [y] :=
  List.of_mem_zip (chain_eq_zip ▸ h)

theorem moves_ends {closed : Bool} (h : e ∈ moves closed c) : e.1 ∈ c ∧ e.2 ∈ c := by
  have := List.of_mem_zip h
  cases c <;> cases closed <;> simp_all <;> grind

theorem moves_rotate : (moves true (l ++ k)).Perm (moves true (k ++ l)) := by
  rcases l with _ | ⟨x, l⟩ <;> rcases k with _ | ⟨y, k⟩ <;> try simp
  simpa [moves_closed, chain_append] using List.perm_append_comm

theorem total_tails (f : V → Nat) : total (fun e => f e.1) (moves true c) = total f c := by
  cases c with
  | nil => rfl
  | cons x l => rw [moves_closed, ← total_map Prod.fst, chain_tails]

theorem total_heads (f : V → Nat) : total (fun e => f e.2) (moves true c) = total f c := by
  cases c with
  | nil => rfl
  | cons x l => rw [moves_closed, ← total_map Prod.snd, chain_heads]; simp [Nat.add_comm]

/-- A move has no direction. -/
abbrev Same (e e' : V × V) : Prop := e = e' ∨ e.swap = e'

def Has (es : List (V × V)) (e : V × V) : Prop := e ∈ es ∨ e.swap ∈ es

/-- One pass, on plain Booleans, is several times as fast in the kernel as Lean's own test. -/
instance [BEq V] [LawfulBEq V] : Decidable (Has es e) :=
  decidable_of_iff (es.any fun (u, v) => e.1 == u && e.2 == v || e.1 == v && e.2 == u) <| by
    obtain ⟨x, y⟩ := e
    simp only [Has, List.any_eq_true, Prod.exists, Prod.swap]; grind

abbrev Distinct (es : List (V × V)) : Prop := es.Pairwise fun e e' => ¬ Same e e'

theorem has_map {f : V → W} (inj : ∀ x y, f x = f y → x = y) :
    Has (es.map (Prod.map f f)) (Prod.map f f e) ↔ Has es e := by
  obtain ⟨a, b⟩ := e
  simp only [Has, List.mem_map, Prod.exists, Prod.map, Prod.swap, Prod.mk.injEq]
  grind

theorem total_le_of_has {f : V × V → Nat} {others : List (V × V)} (symm : ∀ e, f e.swap = f e)
    (distinct : Distinct es) (sub : ∀ e ∈ es, Has others e) : total f es ≤ total f others :=
  total_le_of_partners Same (by grind) (distinct.imp (by grind)) fun e he =>
    (sub e he).elim (fun h => ⟨_, h, .inl rfl⟩) (fun h => ⟨_, h, .inr rfl⟩)

theorem chain_distinct (once : (x :: (l ++ [y])).Nodup) : Distinct (chain x l y) := by
  induction l generalizing x with
  | nil => simp [chain]
  | cons z l ih =>
    refine List.pairwise_cons.mpr ⟨fun e he => ?_, ih (List.nodup_cons.mp once).2⟩
    have := chain_ends he
    grind

theorem moves_distinct (once : c.Nodup) (long : 3 ≤ c.length) : Distinct (moves true c) := by
  match c, long with
  | x :: y :: z :: l, _ =>
    rw [moves_closed]
    refine List.pairwise_cons.mpr ⟨fun e he => ?_, chain_distinct (by grind)⟩
    rcases List.mem_cons.mp he with rfl | he
    · grind
    · have := chain_ends he; grind
end
