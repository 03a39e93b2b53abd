/-- A leap goes a places one way and b the other, in any of eight directions. -/
def shifts (leaps : List (Int × Int)) : List (Int × Int) :=
  leaps.flatMap fun (a, b) => [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)]

/-- A mask has 1 for a square and 0 for a hole. Rows and columns count from 0, at the top left. -/
def isMarked (mask : List (List Nat)) (row col : Int) : Bool :=
  0 ≤ row && 0 ≤ col && (mask.getD row.toNat []).getD col.toNat 0 == 1
