import definitions.Tour

/-- A graph's nodes count from 0, and each has a list of neighbours. An edge need stand in only one list. -/
def graph (neighbours : List (List Nat)) : Board Nat where
  square p := p < neighbours.length
  move p q := q ∈ neighbours.getD p [] || p ∈ neighbours.getD q []
