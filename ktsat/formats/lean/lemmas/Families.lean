import lemmas.RectangleListing
import lemmas.Splits
/-! ## Families of sizes

Each *part* of a theorem settles a family of sizes. The simplest is one board, with a tour or a proof. -/

/-- The numbers first, first + step, first + 2 * step and so on. The step may be 0. -/
structure Sides where
  first : Nat
  step : Nat

def Sides.Has (sides : Sides) (x : Nat) : Prop := ∃ i, x = sides.first + i * sides.step

/-- Every board with such rows and such columns has a tour, or none has. -/
def Settles (a b : Nat) (closed : Bool) (rows cols : Sides) (verdict : Bool) : Prop :=
  ∀ m n, rows.Has m → cols.Has n → (HasTour (rectangle a b m n) closed ↔ verdict)

section
variable {a b m n : Nat} {closed verdict : Bool} {rows cols : Sides}

theorem Settles.yes (h : ∀ i j, HasTour (rectangle a b (rows.first + i * rows.step) (cols.first + j * cols.step)) closed) :
    Settles a b closed rows cols true := by
  rintro _ _ ⟨i, rfl⟩ ⟨j, rfl⟩; simp [h]

theorem Settles.no (h : ∀ i j route,
    ¬ IsTour (rectangle a b (rows.first + i * rows.step) (cols.first + j * cols.step)) closed route) :
    Settles a b closed rows cols false := by
  rintro _ _ ⟨i, rfl⟩ ⟨j, rfl⟩; simp [HasTour, h]

theorem byTour (route : List Square) (h : (rectangleListing a b m n).isTour closed route) :
    Settles a b closed ⟨m, 0⟩ ⟨n, 0⟩ true :=
  .yes fun _ _ => ⟨route, Listing.isTour_sound _ h⟩

def refutes (a b m n : Nat) (closed : Bool) (proof : Proof Square) : Bool :=
  (rectangleListing a b m n).makesCircuits closed && proof.holds (rectangleListing a b m n) closed [] []

theorem byProof (proof : Proof Square) (h : refutes a b m n closed proof) : Settles a b closed ⟨m, 0⟩ ⟨n, 0⟩ false :=
  have ⟨large, holds⟩ := Bool.and_eq_true_iff.mp h
  .no fun _ _ _ tour => proof.sound large holds tour (by simp) (by simp)

theorem HasTour.transpose : HasTour (rectangle a b m n) closed → HasTour (rectangle a b n m) closed := by
  rintro ⟨route, tour⟩
  refine ⟨route.map Prod.swap, nodup_map tour.once (by grind), fun p => ?_, ?_, by simpa using tour.long⟩
  · have := tour.everywhere p.swap
    simp only [rectangle_square, List.mem_map] at *
    exact ⟨by grind, fun h => ⟨p.swap, by grind, rfl⟩⟩
  · rw [moves_map]
    refine List.forall_mem_map.mpr fun e he => ?_
    have := tour.legal e he
    simp only [rectangle_move, Prod.map, Prod.swap] at *
    omega

theorem Settles.transpose (h : Settles a b closed rows cols verdict) : Settles a b closed cols rows verdict :=
  fun m n hm hn => Iff.trans ⟨HasTour.transpose, HasTour.transpose⟩ (h n m hn hm)
end
