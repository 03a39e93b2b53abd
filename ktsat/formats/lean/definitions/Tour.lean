/-- A board says which places are squares, and which are a move apart. -/
structure Board (Place : Type) where
  square : Place → Bool
  move : Place → Place → Bool

/-- A route moves from each square to the next. A closed one also moves from its last to its first. -/
def moves {Place : Type} (closed : Bool) (route : List Place) : List (Place × Place) :=
  route.zip (route.drop 1 ++ if closed then route.take 1 else [])

/-- A tour visits every square exactly once, by legal moves. A closed one has at least three squares. -/
structure IsTour {Place : Type} (board : Board Place) (closed : Bool) (route : List Place) : Prop where
  once : route.Nodup
  everywhere : ∀ p, p ∈ route ↔ board.square p
  legal : ∀ m ∈ moves closed route, board.move m.1 m.2
  long : closed → 3 ≤ route.length
