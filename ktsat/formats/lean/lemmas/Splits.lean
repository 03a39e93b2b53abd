import lemmas.Weighings
import lemmas.Listing
/-! ## Proofs by cases

A *split* takes two cases: a move is used, or it is not. Each case ends in a weighing. -/

inductive Proof (V : Type)
  | weigh (byNumber : Weighing Nat)
  | split (u v : Option V) (ifUsed ifUnused : Proof V)

section
variable {V : Type} [BEq V] [LawfulBEq V] {board : Board V} {closed : Bool} {route : List V}

/-- A sum must not count a move twice. -/
def withoutRepeats : List (V × V) → List (V × V)
  | [] => []
  | e :: es => if Has (withoutRepeats es) e then withoutRepeats es else e :: withoutRepeats es

theorem withoutRepeats_sound (es : List (V × V)) :
    Distinct (withoutRepeats es) ∧ ∀ e ∈ withoutRepeats es, e ∈ es := by
  fun_induction withoutRepeats es <;> simp_all [Distinct] <;> grind [Has]

def Board.hasMove (board : Board V) (e : V × V) : Bool := board.square e.1 && board.square e.2 && board.move e.1 e.2

/-- A single square is an open tour, though it makes no circuit. -/
def Listing.makesCircuits (listing : Listing board) (closed : Bool) : Bool := closed || 2 ≤ listing.squares.length

omit [BEq V] [LawfulBEq V] in
theorem IsTour.perm (tour : IsTour board closed route) (listing : Listing board) : route.Perm listing.squares :=
  (List.perm_ext_iff_of_nodup tour.once listing.once).mpr fun p => by rw [tour.everywhere, listing.mem_squares]

omit [BEq V] [LawfulBEq V] in
theorem IsTour.three_nodes (tour : IsTour board closed route) {listing : Listing board}
    (large : listing.makesCircuits closed) : 3 ≤ (andHub closed route).length ∧ route ≠ [] := by
  have := (tour.perm listing).length_eq
  have := tour.long
  cases closed <;> simp_all [Listing.makesCircuits, andHub, ← List.length_pos_iff] <;> omega

omit [BEq V] [LawfulBEq V] in
/-- The soundness of weighings, for the circuit of a tour. -/
theorem IsTour.weighed (tour : IsTour board closed route) {listing : Listing board}
    (large : listing.makesCircuits closed) (w : Weighing (Option V)) {proper : Nat}
    (areProper : AreProper w.inside proper (andHub closed listing.squares)) {used unused : List (Option V × Option V)}
    (usedDistinct : Distinct used) (areUsed : ∀ e ∈ used, Has (moves true (andHub closed route)) e)
    (unusedDistinct : Distinct unused)
    (areUnused : ∀ e ∈ unused, (board.withHub closed).hasMove e ∧ ¬ Has (moves true (andHub closed route)) e) :
    w.required (andHub closed listing.squares) proper + total w.gain unused + total w.loss used ≤
      w.available (andHub closed listing.squares) (listing.links closed) := by
  obtain ⟨long, nonempty⟩ := tour.three_nodes large
  have circuit := tour.circuit nonempty
  have isNode : ∀ v ∈ andHub closed route, (board.withHub closed).square v := by
    rintro (_ | p) <;> simp [mem_andHub, Board.withHub, tour.everywhere]
  refine w.sound (c := andHub closed route) ?_ ?_ usedDistinct areUsed ?_ areProper
  · refine List.pairwise_append.mpr ⟨moves_distinct circuit.once long, unusedDistinct, fun e he e' he' => ?_⟩
    have := (areUnused e' he').2
    grind [Has]
  · intro e he
    rcases List.mem_append.mp he with he | he
    · exact listing.mem_links (isNode _ (moves_ends he).1) (isNode _ (moves_ends he).2) (circuit.legal e he)
    · have := (areUnused e he).1
      simp only [Board.hasMove, Bool.and_eq_true] at this
      exact listing.mem_links this.1.1 this.1.2 this.2
  · cases closed <;> simp [andHub, (tour.perm listing).map]

def Proof.holds (listing : Listing board) (closed : Bool) (used unused : List (Option V × Option V)) : Proof V → Bool
  | weigh byNumber =>
    let w := byNumber.on listing.nodeNumber
    let nodes := andHub closed listing.squares
    w.available nodes (listing.links closed) < w.required nodes (w.properRegions nodes) +
      total w.gain ((withoutRepeats unused).filter (board.withHub closed).hasMove) + total w.loss (withoutRepeats used)
  | split u v ifUsed ifUnused =>
    ifUsed.holds listing closed ((u, v) :: used) unused && ifUnused.holds listing closed used ((u, v) :: unused)

/-- Every tour falls under one of the cases, and that case's weighing cannot hold. -/
theorem Proof.sound {listing : Listing board} {used unused : List (Option V × Option V)} (proof : Proof V)
    (large : listing.makesCircuits closed) (holds : proof.holds listing closed used unused)
    (tour : IsTour board closed route) (areUsed : ∀ e ∈ used, Has (moves true (andHub closed route)) e)
    (areUnused : ∀ e ∈ unused, ¬ Has (moves true (andHub closed route)) e) : False := by
  induction proof generalizing used unused with
  | weigh byNumber =>
    have yes := withoutRepeats_sound used
    have no := withoutRepeats_sound unused
    exact Nat.not_le.mpr (of_decide_eq_true holds) <|
      tour.weighed large _ (Weighing.properRegions_sound _ _) yes.1 (by grind) (no.1.filter _) (by grind)
  | split u v ifUsed ifUnused usedCase unusedCase =>
    simp only [Proof.holds, Bool.and_eq_true] at holds
    by_cases h : Has (moves true (andHub closed route)) (u, v)
    · exact usedCase holds.1 (by grind) areUnused
    · exact unusedCase holds.2 areUsed (by grind)
end
