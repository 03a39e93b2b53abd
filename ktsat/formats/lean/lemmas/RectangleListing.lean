import definitions.Rectangle
import lemmas.Listing
/-! ## The listing of a rectangle

It goes column by column, and gives each move at its left end. So a longer board's list only has more columns. -/

abbrev Square := Nat × Nat

/-- The moves that begin in column 0, of a strip that goes on to the right. -/
def fan (a b m : Nat) : List (Square × Square) :=
  (List.range m).flatMap fun row =>
    ([(row + a, b), (row - a, b), (row + b, a), (row - b, a)].eraseDups.filter fun q =>
      q.1 < m && (rectangle a b m 0).move (row, 0) q && (0 < q.2 || row ≤ q.1)).map ((row, 0), ·)

section
variable {a b m n : Nat} {p q : Square}

theorem rectangle_move : (rectangle a b m n).move p q ↔
    distance p.1 q.1 = a ∧ distance p.2 q.2 = b ∨ distance p.1 q.1 = b ∧ distance p.2 q.2 = a := by
  simp [rectangle]

theorem distance_cases (x y : Nat) : x = y + distance x y ∨ y = x + distance x y := by rw [distance]; omega

theorem rectangle_square : (rectangle a b m n).square p ↔ p.1 < m ∧ p.2 < n := by simp [rectangle]

theorem rectangle_symm (h : (rectangle a b m n).move p q) : (rectangle a b m n).move q p := by
  simpa only [rectangle_move, distance, Nat.add_comm] using h

theorem fan_reach {e : Square × Square} (h : e ∈ fan a b m) : e.2.2 ≤ max a b := by
  simp only [fan, List.mem_flatMap, List.mem_map, List.mem_filter, List.mem_eraseDups] at h
  grind

theorem mem_fan (hp : p.1 < m) (hq : q.1 < m) (move : (rectangle a b m n).move p q)
    (onward : p.2 < q.2 ∨ p.2 = q.2 ∧ p.1 ≤ q.1) : ((p.1, 0), (q.1, q.2 - p.2)) ∈ fan a b m := by
  refine List.mem_flatMap.mpr ⟨p.1, by simpa, List.mem_map_of_mem ?_⟩
  have right : distance p.2 q.2 = q.2 - p.2 := by rw [distance]; omega
  have left : distance 0 (q.2 - p.2) = q.2 - p.2 := by simp [distance]
  have down : q.1 = p.1 + distance p.1 q.1 ∨ q.1 = p.1 - distance p.1 q.1 := by rw [distance]; omega
  simp only [List.mem_filter, List.mem_eraseDups, List.mem_cons, Prod.mk.injEq, Bool.and_eq_true, Bool.or_eq_true,
    decide_eq_true_eq, rectangle_move, left, right] at move ⊢
  exact ⟨by grind, ⟨hq, move⟩, by omega⟩
end

def rectangleListing (a b m n : Nat) : Listing (rectangle a b m n) where
  squares := product (fun col row => (row, col)) (List.range n) (List.range m)
  edges := (List.range n).flatMap fun col =>
    ((fan a b m).filter fun e => Nat.blt (Nat.add col e.2.2) n).map fun e =>
      ((e.1.1, col), (e.2.1, Nat.add col e.2.2))
  number p := Nat.add (Nat.mul p.2 m) p.1
  once := product_nodup List.nodup_range List.nodup_range (by grind)
  mem_squares := by rintro ⟨row, col⟩; simp [product, rectangle_square]; grind
  mem_edges p q hp hq move := by
    rw [rectangle_square] at hp hq
    simp only [Has, List.mem_flatMap, List.mem_map, List.mem_filter, List.mem_range, Nat.blt_eq, Nat.add_eq]
    by_cases onward : p.2 < q.2 ∨ p.2 = q.2 ∧ p.1 ≤ q.1
    · exact .inl ⟨p.2, hp.2, _, ⟨mem_fan hp.1 hq.1 move onward, by grind⟩, by grind⟩
    · exact .inr ⟨q.2, hq.2, _, ⟨mem_fan hq.1 hp.1 (rectangle_symm move) (by omega), by grind⟩, by grind⟩

/-- A path on a board of so many rows, from a table of its squares' numbers. -/
def unpack (rows length bits table : Nat) : List Square :=
  (List.range length).map fun i => (Nat.mod (digit bits table i) rows, Nat.div (digit bits table i) rows)
