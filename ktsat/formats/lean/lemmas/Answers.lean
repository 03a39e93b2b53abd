import definitions.Question
import lemmas.Splits
/-! ## Answering a question

Given ends put some moves into every circuit. Those, and the moves to use or avoid, are decided from the start. -/

namespace Question
variable {V : Type} [BEq V] [LawfulBEq V] (q : Question V) (listing : Listing q.board)

def isAnswer (route : List V) : Bool :=
  listing.isTour q.closed route && q.first.all (route.head? == some ·) && q.last.all (route.getLast? == some ·) &&
    q.use.all (Has (moves q.closed route) ·) && q.avoid.all (¬ Has (moves q.closed route) ·)

theorem answered (route : List V) (h : q.isAnswer listing route) : Answers q route := by
  simp only [isAnswer, Bool.and_eq_true, List.all_eq_true, Option.all_eq_true, decide_eq_true_eq, beq_iff_eq] at h
  exact ⟨listing.isTour_sound h.1.1.1.1, h.1.1.1.2, h.1.1.2, h.1.2, h.2⟩

/-- In the circuit, the move from the end to the start; or for an open tour, from the hub to each. -/
def movesOfEnds : List (Option V × Option V) :=
  if q.closed then (if q.first.isSome && q.last.isSome then [(q.last, q.first)] else [])
  else (if q.first.isSome then [(none, q.first)] else []) ++ (if q.last.isSome then [(q.last, none)] else [])

def isRefutedBy (proof : Proof V) : Bool :=
  listing.makesCircuits q.closed &&
    proof.holds listing q.closed (q.movesOfEnds ++ q.use.map (Prod.map some some)) (q.avoid.map (Prod.map some some))

omit [BEq V] [LawfulBEq V] in
theorem closing_move {route : List V} {first last : V} (h : route.head? = some first)
    (h' : route.getLast? = some last) : (last, first) ∈ moves true route := by
  obtain ⟨before, rfl⟩ := List.getLast?_eq_some_iff.mp h'
  rw [moves_rotate.mem_iff]
  cases before <;> simp_all [moves_closed, chain]

theorem refuted (proof : Proof V) (h : q.isRefutedBy listing proof) : ¬ ∃ route, Answers q route := by
  rintro ⟨route, tour, first, last, use, avoid⟩
  simp only [isRefutedBy, Bool.and_eq_true] at h
  have nonempty := (tour.three_nodes h.1).2
  have lifted (m : V × V) :
      Has (moves true (andHub q.closed route)) (Prod.map some some m) ↔ Has (moves q.closed route) m :=
    or_congr (squares_mem_moves nonempty) (squares_mem_moves nonempty)
  refine proof.sound h.1 h.2 tour (List.forall_mem_append.mpr ⟨fun e he => .inl ?_, ?_⟩) ?_
  · rw [mem_moves_andHub nonempty]
    cases hc : q.closed <;> cases hf : q.first <;> cases hl : q.last <;> simp_all [movesOfEnds]
    exact closing_move first last
  · exact List.forall_mem_map.mpr fun m hm => (lifted m).mpr (use m hm)
  · exact List.forall_mem_map.mpr fun m hm => mt (lifted m).mp (avoid m hm)
end Question
