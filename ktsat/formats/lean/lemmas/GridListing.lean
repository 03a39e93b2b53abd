import definitions.Grid
import lemmas.Shifts
import lemmas.Listing
/-! ## The listing of a grid

The way back over a seam takes as many laps of the board as the way there, and so undoes any twist. -/

theorem laps_back {width col shift : Int} (low : 0 ≤ col) (high : col < width) :
    ((col + shift) % width + -shift) % width = col ∧
      ((col + shift) % width + -shift) / width = -((col + shift) / width) := by
  have := Int.emod_add_mul_ediv (col + shift) width
  exact And.symm <| (Int.ediv_emod_unique (by omega)).mpr ⟨by rw [Int.mul_neg]; omega, low, high⟩

theorem Wrap.fold_back (wrap : Wrap) {height width row col down right : Int}
    (hr : 0 ≤ row ∧ row < height) (hc : 0 ≤ col ∧ col < width) :
    let q := wrap.fold height width (row + down) (col + right)
    wrap.fold height width (q.1 + -down) (q.2 + -right) = (row, col) ∨
      wrap.fold height width (q.1 + down) (q.2 + -right) = (row, col) := by
  obtain ⟨colBack, laps⟩ := laps_back (shift := right) hc.1 hc.2
  have rowBack := (laps_back (shift := down) hr.1 hr.2).1
  have twisted : (height - 1 - ((height - 1 - (row + down)) % height + down)) % height = row := by
    have := Int.emod_add_mul_ediv (height - 1 - (row + down)) height
    exact ((Int.ediv_emod_unique (q := (height - 1 - (row + down)) / height) (by omega)).mpr ⟨by omega, hr⟩).2
  have parity : -((col + right) / width) % 2 = (col + right) / width % 2 := by omega
  cases wrap <;> simp only [fold, colBack, laps, parity, rowBack] <;> grind

/-- Across a seam, two shifts may land on one square, or one where it began. -/
def gridLandings (height width : Nat) (wrap : Wrap) (leaps : List (Int × Int)) (p : Int × Int) : List (Int × Int) :=
  match wrap with
  | .flat => (shifts leaps).eraseDups.map fun s => (Int.add p.1 s.1, Int.add p.2 s.2)
  | _ => ((shifts leaps).map fun s => wrap.fold height width (p.1 + s.1) (p.2 + s.2)).eraseDups.filter (· != p)

theorem mem_gridLandings {height width : Nat} {wrap : Wrap} {leaps : List (Int × Int)} {p q s : Int × Int}
    (mem : s ∈ shifts leaps) (h : wrap.fold height width (p.1 + s.1) (p.2 + s.2) = q) (differ : q ≠ p) :
    q ∈ gridLandings height width wrap leaps p := by
  cases wrap <;> simp only [gridLandings, List.mem_filter, List.mem_eraseDups, List.mem_map, bne_iff_ne]
  · exact ⟨s, mem, h⟩
  all_goals exact ⟨⟨s, mem, h⟩, differ⟩

def gridListing {height width : Nat} {wrap : Wrap} {leaps : List (Int × Int)} {mask : List (List Nat)} :
    Listing (grid height width wrap leaps mask) :=
  .ofLandings (product Prod.mk (upTo height) (upTo width))
    (fun p => isBelow height p.1 && isBelow width p.2) (gridLandings height width wrap leaps)
    (fun p => Nat.add (Nat.mul p.1.toNat width) p.2.toNat)
    (product_nodup upTo_nodup upTo_nodup (by simp))
    (fun ⟨row, col⟩ h => by simp_all [grid, isMarked, product, mem_upTo, isBelow_iff])
    (fun ⟨row, col⟩ q square move => by
      simp only [grid, isMarked, Bool.and_eq_true, decide_eq_true_eq, List.any_eq_true] at square move
      obtain ⟨differ, ⟨down, right⟩, mem, rfl⟩ := move
      refine ⟨mem_gridLandings mem rfl differ.symm, ?_⟩
      rcases wrap.fold_back (down := down) (right := right) ⟨square.2.1.1, square.1.1⟩ ⟨square.2.1.2, square.1.2⟩
        with h | h
      · exact mem_gridLandings (shifts_reflect mem).1 h differ
      · exact mem_gridLandings (shifts_reflect mem).2 h differ)
