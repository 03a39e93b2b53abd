import definitions.Tour

/-- A question may also give the tour's ends, and moves that it must use or avoid. -/
structure Question (Place : Type) where
  board : Board Place
  closed : Bool
  first : Option Place := none
  last : Option Place := none
  use : List (Place × Place) := []
  avoid : List (Place × Place) := []

/-- A move is used or avoided in either direction. -/
structure Answers {Place : Type} (q : Question Place) (route : List Place) : Prop where
  tour : IsTour q.board q.closed route
  first : ∀ p ∈ q.first, route.head? = some p
  last : ∀ p ∈ q.last, route.getLast? = some p
  use : ∀ m ∈ q.use, m ∈ moves q.closed route ∨ m.swap ∈ moves q.closed route
  avoid : ∀ m ∈ q.avoid, ¬ (m ∈ moves q.closed route ∨ m.swap ∈ moves q.closed route)
