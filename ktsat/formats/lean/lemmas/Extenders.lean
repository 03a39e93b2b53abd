import lemmas.RectangleListing
import lemmas.Splice
/-! ## Extenders

An *extender* is a block that is covered by paths, each of which is a detour for a hook to its left. Splicing
them makes the hooks again, one block further on. So the block can be added any number of times. -/

abbrev Node := Option Square

/-- A way to lay things on a board: moved by `side` rows and `along` columns, and then transposed if `down`. -/
def put (down : Bool) (side along : Nat) (p : Square) : Square :=
  bif down then (Nat.add p.2 along, Nat.add p.1 side) else (Nat.add p.1 side, Nat.add p.2 along)

def putMove (down : Bool) (side along : Nat) : Node × Node → Node × Node :=
  Prod.map (Option.map (put down side along)) (Option.map (put down side along))

/-- Where a block of `rows` x `cols` lands. -/
def InBlock (down : Bool) (side along rows cols : Nat) (p : Square) : Prop :=
  let q := bif down then p.swap else p
  side ≤ q.1 ∧ q.1 < side + rows ∧ along ≤ q.2 ∧ q.2 < along + cols

/-- The hooks lie in the first `reach` columns, and the block follows. Its paths count from its own corner. -/
structure Extender where
  rows : Nat
  cols : Nat
  reach : Nat
  parts : List ((Node × Node) × List Square)

section
variable {a b side along side' along' : Nat} {down closed : Bool}

theorem put_injective (u v : Node) (h : u.map (put down side along) = v.map (put down side along)) : u = v := by
  cases down <;> cases u <;> cases v <;> simp [put] at * <;> grind

theorem has_putMove {es : List (Node × Node)} {e : Node × Node} :
    Has (es.map (putMove down side along)) (putMove down side along e) ↔ Has es e := has_map put_injective

theorem putMove_right {e : Node × Node} :
    putMove down side along (putMove false side' along' e) = putMove down (side' + side) (along' + along) e := by
  rcases e with ⟨_ | _, _ | _⟩ <;> cases down <;> simp [putMove, put, Nat.add_assoc]

theorem putMove_down {e : Node × Node} :
    putMove false side along (putMove true side' along' e) = putMove true (side' + along) (along' + side) e := by
  rcases e with ⟨_ | _, _ | _⟩ <;> simp [putMove, put, Nat.add_assoc]

/-- The moves do not depend on the size of the board. -/
abbrev leap (a b : Nat) := (rectangle a b 0 0).move

theorem link_put {u v : Node} (h : link (leap a b) u v) :
    link (leap a b) (u.map (put down side along)) (v.map (put down side along)) := by
  cases u <;> cases v <;> try exact h
  cases down <;> simp [link, rectangle_move, put, distance, Nat.add_sub_add_right] at * <;> grind

theorem link_of_has {es : List (Node × Node)} (legal : ∀ e ∈ es, link (leap a b) e.1 e.2) {e : Node × Node}
    (h : Has es e) : link (leap a b) e.1 e.2 := by
  rcases h with h | h
  · exact legal e h
  · have := legal _ h
    rcases e with ⟨_ | _, _ | _⟩ <;> first | exact this | exact rectangle_symm this

namespace Extender
variable (x : Extender)

def hooks : List (Node × Node) := x.parts.map (·.1)
def hooksAt (down : Bool) (side along : Nat) : List (Node × Node) := x.hooks.map (putMove down side along)
def detours : List (Detour Node) := x.parts.map fun part => ⟨part.1, part.2.map fun p => some (put false 0 x.reach p)⟩
def newMoves : List (Node × Node) := x.detours.flatMap (·.moves)
def holds (v : Node) : Bool := v.any fun p => p.1 < x.rows && x.reach ≤ p.2 && p.2 < x.reach + x.cols

structure Valid (a b : Nat) : Prop where
  covers : (rectangleListing a b x.rows x.cols).covers (x.parts.flatMap (·.2))
  legal : x.newMoves.all fun e => link (leap a b) e.1 e.2
  distinct : Distinct x.hooks
  replaced : ∀ e ∈ x.hooks, ¬ Has x.newMoves e
  again : ∀ e ∈ x.hooksAt false 0 x.cols, Has x.newMoves e ∧ (x.holds e.1 || x.holds e.2)

instance : Decidable (x.Valid a b) := decidable_of_iff (_ ∧ _ ∧ _ ∧ _ ∧ _)
  ⟨fun ⟨h1, h2, h3, h4, h5⟩ => Valid.mk h1 h2 h3 h4 h5, fun h => ⟨h.1, h.2, h.3, h.4, h.5⟩⟩

variable {x} {region larger : Square → Prop} {c : List Node}

/-- One splice adds the block to a circuit. -/
theorem Valid.once (valid : x.Valid a b) (circuit : IsCircuit region (leap a b) closed c)
    (hooked : ∀ e ∈ x.hooks, Has (moves true c) (putMove down side along e))
    (free : ∀ p, InBlock down side (along + x.reach) x.rows x.cols p → ¬ region p)
    (union : ∀ p, larger p ↔ region p ∨ InBlock down side (along + x.reach) x.rows x.cols p) :
    ∃ after, IsCircuit larger (leap a b) closed after ∧
      (∀ e, Has (moves true c) e → ¬ Has (x.hooksAt down side along) e → Has (moves true after) e) ∧
      ∀ e, Has x.newMoves e → Has (moves true after) (putMove down side along e) := by
  let ds := x.detours.map (Detour.map (Option.map (put down side along)))
  let block := (x.parts.flatMap (·.2)).map fun p => some (put down side (along + x.reach) p)
  have hooks : ds.map (·.hook) = x.hooksAt down side along := by
    simp [ds, detours, hooksAt, hooks, Detour.map, putMove]
  have steps : ds.flatMap (·.moves) = x.newMoves.map (putMove down side along) := by
    simp only [ds, newMoves, List.flatMap_map, List.map_flatMap, Detour.moves, putMove, ← chain_map]; rfl
  have paths : ds.flatMap (·.path) = block := by
    cases down <;> simp [ds, block, detours, Detour.map, List.flatMap_map, List.map_flatMap, Function.comp_def, put,
      Nat.add_assoc, Nat.add_comm along]
  obtain ⟨once, everywhere⟩ := Listing.covers_sound _ valid.covers
  have inBlock (p : Square) : some p ∈ block ↔ InBlock down side (along + x.reach) x.rows x.cols p := by
    simp only [block, List.mem_map, everywhere, rectangle_square, Option.some.injEq]
    refine ⟨?_, fun h => ⟨((bif down then p.2 else p.1) - side, (bif down then p.1 else p.2) - (along + x.reach)), ?_⟩⟩
    · rintro ⟨q, h, rfl⟩; cases down <;> simp [InBlock, put] <;> omega
    · cases down <;> simp [InBlock, put, Prod.ext_iff] at * <;> omega
  have distinct : Distinct (x.hooksAt down side along) := List.pairwise_map.mpr <| valid.distinct.imp fun {e e'} h => by
    simpa [Has, eq_comm] using mt (has_putMove (down := down) (side := side) (along := along) (es := [e']) (e := e)).mp
      (by simpa [Has] using h)
  obtain ⟨after, nodes, spliced⟩ := splice_all (c := c) ds (hooks ▸ distinct) (hooks ▸ List.forall_mem_map.mpr hooked)
  rw [hooks, steps] at spliced
  rw [paths] at nodes
  have noHub : none ∉ block := by simp [block]
  refine ⟨after, ⟨nodes.nodup_iff.mpr (List.nodup_append.mpr ⟨?_, circuit.once, ?_⟩), ?_, fun p => ?_, fun e he => ?_⟩,
    spliced.keeps, fun e he => spliced.gains _ (has_putMove.mpr he) (mt has_putMove.mp fun hook => ?_)⟩
  · exact nodup_map once fun p q h => Option.some.inj (put_injective (some p) (some q) h)
  · rintro (_ | p) new _ old rfl
    · exact noHub new
    · exact free p ((inBlock p).mp new) ((circuit.squares p).mp old)
  · simp only [nodes.mem_iff, List.mem_append, noHub, false_or, circuit.hub]
  · rw [nodes.mem_iff, List.mem_append, inBlock, circuit.squares, union, or_comm]
  · exact (spliced.only e he).elim (link_of_has circuit.legal) <| link_of_has <|
      List.forall_mem_map.mpr fun e he => link_put (List.all_eq_true.mp valid.legal e he)
  · exact hook.elim (valid.replaced _ · he) (valid.replaced _ · he.symm)

/-- And so on, any number of times. A later splice cuts only moves that the one before it has added. -/
theorem Valid.grow (valid : x.Valid a b) (times : Nat) (circuit : IsCircuit region (leap a b) closed c)
    (hooked : ∀ e ∈ x.hooks, Has (moves true c) (putMove down side along e))
    (free : ∀ p, InBlock down side (along + x.reach) x.rows (times * x.cols) p → ¬ region p)
    (union : ∀ p, larger p ↔ region p ∨ InBlock down side (along + x.reach) x.rows (times * x.cols) p) :
    ∃ after, IsCircuit larger (leap a b) closed after ∧
      ∀ e, Has (moves true c) e → ¬ Has (x.hooksAt down side along) e → Has (moves true after) e := by
  induction times generalizing region c along with
  | zero =>
    obtain rfl : larger = region := by ext p; simp only [union, InBlock]; grind
    exact ⟨c, circuit, fun _ h _ => h⟩
  | succ times ih =>
    rw [Nat.succ_mul] at free union
    have firstFree : ∀ p, InBlock down side (along + x.reach) x.rows x.cols p → ¬ region p :=
      fun p h => free p (by simp only [InBlock] at *; omega)
    obtain ⟨next, longer, keeps, gains⟩ := valid.once circuit hooked firstFree fun _ => .rfl
    obtain ⟨after, longest, keepsLater⟩ := ih (along := x.cols + along) longer
      (fun e he => by simpa [putMove_right] using gains _ (valid.again _ (List.mem_map_of_mem he)).1)
      (fun p h => not_or.mpr ⟨free p (by simp only [InBlock] at *; omega), by simp only [InBlock] at *; omega⟩)
      (fun p => by rw [union, or_assoc]; exact or_congr .rfl (by simp only [InBlock]; omega))
    have fresh : ∀ e ∈ x.hooksAt down side (x.cols + along), ¬ (e.1 ∈ c ∧ e.2 ∈ c) := by
      have outside (v : Node) (h : x.holds v) : v.map (put down side along) ∉ c := by
        rcases v with _ | p
        · simp [holds] at h
        · exact mt (circuit.squares _).mp (firstFree _ (by cases down <;> simp [holds, InBlock, put] at h ⊢ <;> omega))
      refine List.forall_mem_map.mpr fun e he ends => ?_
      rw [← Nat.zero_add side, ← putMove_right] at ends
      exact (Bool.or_eq_true_iff.mp (valid.again _ (List.mem_map_of_mem he)).2).elim
        (outside _ · ends.1) (outside _ · ends.2)
    refine ⟨after, longest, fun e old noHook => keepsLater e (keeps e old noHook) fun hook => ?_⟩
    have ends : e.1 ∈ c ∧ e.2 ∈ c := old.elim moves_ends fun h => (moves_ends h).symm
    exact hook.elim (fresh _ · ends) (fresh _ · ends.symm)
end Extender
end
