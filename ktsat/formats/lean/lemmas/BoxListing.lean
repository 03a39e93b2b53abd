import definitions.Box
import lemmas.Shifts
import lemmas.Listing
/-! ## The listing of a box -/

theorem boxShifts_reflect {leaps : List (Int × Int)} {s : Int × Int × Int} (h : s ∈ boxShifts leaps) :
    (-s.1, -s.2.1, -s.2.2) ∈ boxShifts leaps := by
  simp only [boxShifts, List.mem_flatMap] at *
  obtain ⟨⟨a, b⟩, mem, h⟩ := h
  exact ⟨_, (shifts_reflect mem).1, by grind⟩

def boxListing {layers height width : Nat} {leaps : List (Int × Int)} {masks : List (List (List Nat))} :
    Listing (box layers height width leaps masks) :=
  .ofLandings (product Prod.mk (upTo layers) (product Prod.mk (upTo height) (upTo width)))
    (fun p => isBelow layers p.1 && isBelow height p.2.1 && isBelow width p.2.2)
    (fun p => (boxShifts leaps).eraseDups.map fun s => (Int.add p.1 s.1, Int.add p.2.1 s.2.1, Int.add p.2.2 s.2.2))
    (fun p => Nat.add (Nat.mul (Nat.add (Nat.mul p.1.toNat height) p.2.1.toNat) width) p.2.2.toNat)
    (product_nodup upTo_nodup (product_nodup upTo_nodup upTo_nodup (by simp)) (by grind))
    (fun ⟨layer, row, col⟩ h => by simp_all [box, isMarked, product, mem_upTo, isBelow_iff])
    (fun p q _ move => by
      simp only [box, decide_eq_true_eq, List.any_eq_true] at move
      obtain ⟨s, mem, rfl⟩ := move
      simp only [List.mem_map, List.mem_eraseDups, Int.add_def]
      exact ⟨⟨s, mem, rfl⟩, _, boxShifts_reflect mem, by grind⟩)
