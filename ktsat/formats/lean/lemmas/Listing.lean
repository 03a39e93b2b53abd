import lemmas.Hub
/-! ## Listing a board, and checking a tour

To compute with a board, we list its squares and its moves, and prove that nothing is missing. -/

structure Listing {V : Type} (board : Board V) where
  squares : List V
  edges : List (V × V)
  number : V → Nat  -- Where a square stands in a table. If two share a number, a check may fail, but not mislead.
  once : squares.Nodup
  mem_squares : ∀ p, p ∈ squares ↔ board.square p
  mem_edges : ∀ p q, board.square p → board.square q → board.move p q → Has edges (p, q)

namespace Listing
variable {V : Type} {board : Board V} (listing : Listing board) {closed : Bool} {route : List V}

/-- The hub has the number 0. -/
def nodeNumber : Option V → Nat
  | none => 0
  | some p => Nat.succ (listing.number p)

def links (closed : Bool) : List (Option V × Option V) :=
  (bif closed then [] else listing.squares.map fun p => (none, some p)) ++
    listing.edges.map fun e => (some e.1, some e.2)

theorem mem_links {u v : Option V} (hu : (board.withHub closed).square u) (hv : (board.withHub closed).square v)
    (move : link board.move u v) : Has (listing.links closed) (u, v) := by
  match u, v with
  | some p, some q =>
    have := listing.mem_edges p q hu hv move
    simp only [Has, links, Prod.swap] at *; grind
  | none, some p | some p, none => simp_all [Has, links, Board.withHub, listing.mem_squares]

/-- Different squares, as many as the board has, must be all of them. -/
def covers (route : List V) : Bool :=
  route.all board.square && allDifferent listing.number route 0 && listing.squares.length ≤ route.length

theorem covers_sound (h : listing.covers route) : route.Nodup ∧ ∀ p, p ∈ route ↔ board.square p := by
  simp only [covers, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  obtain ⟨⟨within, different⟩, enough⟩ := h
  have once := (allDifferent_sound different).1
  refine ⟨once, fun p => ⟨within p, fun hp => Classical.byContradiction fun missed => ?_⟩⟩
  have := length_le_of_subset (l := p :: route) (k := listing.squares) (by simp [*])
    (by have := listing.mem_squares; grind)
  simp at this; omega

def isTour (closed : Bool) (route : List V) : Bool :=
  listing.covers route && (moves closed route).all (fun m => board.move m.1 m.2) && (!closed || 3 ≤ route.length)

theorem isTour_sound (h : listing.isTour closed route) : IsTour board closed route := by
  simp only [isTour, Bool.and_eq_true, List.all_eq_true] at h
  obtain ⟨once, everywhere⟩ := listing.covers_sound h.1.1
  exact ⟨once, everywhere, h.1.2, by grind⟩

/-- A listing from the places of a frame, and where a move from each lands. Every move must be reversible.
Looking a square up in its mask is slow, so the set of their numbers stands in for that. -/
def ofLandings (frame : List V) (inFrame : V → Bool) (landings : V → List V) (number : V → Nat)
    (once : frame.Nodup) (framed : ∀ p, board.square p → p ∈ frame ∧ inFrame p)
    (lands : ∀ p q, board.square p → board.move p q → q ∈ landings p ∧ p ∈ landings q) : Listing board :=
  let squares := frame.filter board.square
  { squares, number
    edges := squares.flatMap fun p => ((landings p).filter fun q =>
      Nat.ble (number p) (number q) && (setOf number squares).testBit (number q) && inFrame q).map (p, ·)
    once := once.filter _
    mem_squares := by grind
    mem_edges p q hp hq move := by
      have := lands p q hp move
      have := Nat.le_total (number p) (number q)
      simp [Has, squares, mem_setOf, *] }
end Listing
