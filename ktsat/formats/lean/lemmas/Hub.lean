import lemmas.Circuits
/-! ## The hub

An open tour becomes a circuit through one more node, the *hub*, which has a move to every square.
Here a square `p` is the node `some p`, and the hub is `none`. -/

section
variable {V : Type} {board : Board V} {closed : Bool} {route : List V} {p q : V}

def link (move : V → V → Bool) : Option V → Option V → Bool
  | some p, some q => move p q
  | none, none => false
  | _, _ => true

def Board.withHub (board : Board V) (closed : Bool) : Board (Option V) :=
  ⟨fun v => v.elim (!closed) board.square, link board.move⟩

def andHub (closed : Bool) (squares : List V) : List (Option V) :=
  bif closed then squares.map some else none :: squares.map some

/-- A circuit of the nodes of a region, and of the hub if the tour is open. -/
structure IsCircuit (region : V → Prop) (move : V → V → Bool) (closed : Bool) (c : List (Option V)) : Prop where
  once : c.Nodup
  hub : none ∈ c ↔ closed = false
  squares : ∀ p, some p ∈ c ↔ region p
  legal : ∀ e ∈ moves true c, link move e.1 e.2

theorem chain_some (x y : Option V) (p : V) (l : List V) :
    chain x ((p :: l).map some) y =
      (x, some p) :: (moves false (p :: l)).map (Prod.map some some) ++ [((p :: l).getLast?, y)] := by
  induction l generalizing x p with
  | nil => simp [chain, moves]
  | cons q l ih => rw [List.map_cons, chain, ih]; simp [moves, List.getLast?_cons_cons]

theorem mem_moves_andHub (nonempty : route ≠ []) {e : Option V × Option V} :
    e ∈ moves true (andHub closed route) ↔ e ∈ (moves closed route).map (Prod.map some some) ∨
      closed = false ∧ (e = (none, route.head?) ∨ e = (route.getLast?, none)) := by
  obtain ⟨p, l, rfl⟩ := List.exists_cons_of_ne_nil nonempty
  cases closed
  · rw [andHub, cond_false, moves_closed, chain_some]; grind
  · rw [andHub, cond_true, moves_map]; simp

theorem squares_mem_moves (nonempty : route ≠ []) :
    (some p, some q) ∈ moves true (andHub closed route) ↔ (p, q) ∈ moves closed route := by
  simp [mem_moves_andHub nonempty]

theorem andHub_nodup : (andHub closed route).Nodup ↔ route.Nodup := by
  cases closed <;> simp [andHub, List.Nodup, List.pairwise_map]

theorem mem_andHub {v : Option V} : v ∈ andHub closed route ↔ v.elim (closed = false) (· ∈ route) := by
  cases closed <;> cases v <;> simp [andHub]

theorem IsTour.circuit (tour : IsTour board closed route) (nonempty : route ≠ []) :
    IsCircuit (board.square ·) board.move closed (andHub closed route) where
  once := andHub_nodup.mpr tour.once
  hub := mem_andHub
  squares p := mem_andHub.trans (tour.everywhere p)
  legal e he := by
    rcases (mem_moves_andHub nonempty).mp he with h | ⟨_, rfl | rfl⟩
    · obtain ⟨m, hm, rfl⟩ := List.mem_map.mp h
      exact tour.legal m hm
    · rw [List.head?_eq_some_head nonempty]; rfl
    · rw [List.getLast?_eq_some_getLast nonempty]; rfl

theorem eq_map_some {l : List (Option V)} (h : none ∉ l) : ∃ route : List V, l = route.map some := by
  refine ⟨l.filterMap id, ?_⟩
  induction l with
  | nil => rfl
  | cons v l ih => cases v <;> simp at h; simpa using ih h

/-- And back: begin at the hub, and leave it out. -/
theorem IsCircuit.tour {c : List (Option V)} {shorter : List V} (circuit : IsCircuit (board.square ·) board.move closed c)
    (once : shorter.Nodup) (within : ∀ p ∈ shorter, board.square p) (long : closed → 3 ≤ shorter.length) :
    ∃ route, IsTour board closed route := by
  obtain ⟨route, same, sameMoves⟩ : ∃ route : List V,
      c.Perm (andHub closed route) ∧ (moves true c).Perm (moves true (andHub closed route)) := by
    cases closed
    · obtain ⟨before, after, rfl⟩ := List.append_of_mem (circuit.hub.mpr rfl)
      obtain ⟨route, h⟩ := eq_map_some (l := after ++ before) (by have := circuit.once; grind)
      exact ⟨route, by rw [andHub, cond_false, ← h]; exact ⟨List.perm_append_comm, moves_rotate⟩⟩
    · obtain ⟨route, rfl⟩ := eq_map_some (l := c) (by simp [circuit.hub])
      exact ⟨route, .refl _, .refl _⟩
  have everywhere (p : V) : p ∈ route ↔ board.square p := by
    rw [← circuit.squares, same.mem_iff, mem_andHub]; rfl
  refine ⟨route, andHub_nodup.mp (same.nodup_iff.mp circuit.once), everywhere, fun m hm => ?_, fun h => ?_⟩
  · exact circuit.legal (some m.1, some m.2) <| sameMoves.mem_iff.mpr <|
      (squares_mem_moves (by rintro rfl; simp at hm)).mpr hm
  · exact Nat.le_trans (long h) (length_le_of_subset once fun p hp => (everywhere p).mpr (within p hp))
end
