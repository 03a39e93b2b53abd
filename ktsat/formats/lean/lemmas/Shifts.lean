import definitions.Leaps
import lemmas.Sums
/-! ## Shifts can be undone -/

theorem shifts_reflect {leaps : List (Int × Int)} {a b : Int} (h : (a, b) ∈ shifts leaps) :
    (-a, -b) ∈ shifts leaps ∧ (a, -b) ∈ shifts leaps := by
  simp only [shifts, List.mem_flatMap] at *
  obtain ⟨leap, mem, h⟩ := h
  simp only [List.mem_cons, Prod.mk.injEq, List.not_mem_nil, or_false] at *
  rcases h with h | h | h | h | h | h | h | h <;> constructor <;> exact ⟨leap, mem, by simp [h]⟩

def isBelow (n : Nat) : Int → Bool
  | .ofNat x => Nat.blt x n
  | .negSucc _ => false

theorem isBelow_iff {n : Nat} {x : Int} : isBelow n x ↔ 0 ≤ x ∧ x < n := by
  cases x <;> simp [isBelow] <;> omega

/-- The integers from 0 to n - 1. -/
def upTo (n : Nat) : List Int := (List.range n).map Int.ofNat

theorem upTo_nodup {n : Nat} : (upTo n).Nodup := nodup_map List.nodup_range fun _ _ => Int.ofNat.inj

theorem mem_upTo {n : Nat} {x : Int} : x ∈ upTo n ↔ 0 ≤ x ∧ x < n := by
  simp only [upTo, List.mem_map, List.mem_range, Int.ofNat_eq_natCast]
  exact ⟨by omega, fun h => ⟨x.toNat, by omega⟩⟩
