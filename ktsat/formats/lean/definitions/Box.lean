import definitions.Tour
import definitions.Leaps

/-- In a box, a leap runs along any two axes. -/
def boxShifts (leaps : List (Int × Int)) : List (Int × Int × Int) :=
  (shifts leaps).flatMap fun (a, b) => [(0, a, b), (a, 0, b), (a, b, 0)]

/-- A square is (layer, row, column), and each layer has a mask. -/
def box (layers height width : Nat) (leaps : List (Int × Int)) (masks : List (List (List Nat))) :
    Board (Int × Int × Int) where
  square p := 0 ≤ p.1 && p.1 < layers && p.2.1 < height && p.2.2 < width &&
    isMarked (masks.getD p.1.toNat []) p.2.1 p.2.2
  move p q := (boxShifts leaps).any fun s => (p.1 + s.1, p.2.1 + s.2.1, p.2.2 + s.2.2) = q
