import definitions.Tour

def HasTour {Place : Type} (board : Board Place) (closed : Bool) : Prop :=
  ∃ route, IsTour board closed route

def distance (x y : Nat) : Nat := (x - y) + (y - x)  -- A natural number's subtraction stops at 0.

/-- The m x n board, for a piece that leaps a squares one way and b the other. A square is (row, column). -/
def rectangle (a b m n : Nat) : Board (Nat × Nat) where
  square p := p.1 < m && p.2 < n
  move p q :=
    distance p.1 q.1 == a && distance p.2 q.2 == b || distance p.1 q.1 == b && distance p.2 q.2 == a
