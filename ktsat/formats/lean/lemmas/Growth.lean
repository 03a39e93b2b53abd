import lemmas.Extenders
import lemmas.Families
/-! ## Tours that grow

A tour grows wider by one extender. With two more, it grows both ways:

    +--------+--------+
    |  tour  | wider  |
    +--------+--------+
    | taller | corner |
    +--------+--------+

First it grows down by `taller`. Then each block of `wider` is spliced in, and grows down by `corner`. -/

section
variable {a b m n : Nat} {closed : Bool} {route : List Square} {wider taller corner : Extender}

/-- The extender's hooks are among these moves, when its block begins at `edge`. -/
def Extender.Fits (x : Extender) (down : Bool) (side edge : Nat) (es : List (Node × Node)) : Prop :=
  x.reach ≤ edge ∧ ∀ e ∈ x.hooks, Has es (putMove down side (edge - x.reach) e)
deriving Decidable

def GrowsWider (a b m n : Nat) (closed : Bool) (route : List Square) (wider : Extender) : Prop :=
  (rectangleListing a b m n).isTour closed route ∧ route ≠ [] ∧
    wider.rows = m ∧ wider.Fits false 0 n (moves true (andHub closed route))
deriving Decidable

/-- Growing down must not cut the hooks by which the tour grows wider. -/
def GrowsTaller (m n : Nat) (closed : Bool) (route : List Square) (wider taller corner : Extender) : Prop :=
  taller.rows = n ∧ taller.Fits true 0 m (moves true (andHub closed route)) ∧
    corner.rows = wider.cols ∧ corner.cols = taller.cols ∧ corner.Fits true wider.reach m wider.newMoves ∧
    (∀ e ∈ wider.hooks, ¬ Has (taller.hooksAt true 0 (m - taller.reach)) (putMove false 0 (n - wider.reach) e)) ∧
    ∀ e ∈ wider.hooks, ¬ Has (corner.hooksAt true wider.reach (m - corner.reach)) (putMove false 0 wider.cols e)
deriving Decidable

theorem IsTour.grown (tour : IsTour (rectangle a b m n) closed route) {rows cols : Nat} {c : List Node}
    (circuit : IsCircuit ((rectangle a b (m + rows) (n + cols)).square ·) (leap a b) closed c) :
    HasTour (rectangle a b (m + rows) (n + cols)) closed :=
  IsCircuit.tour circuit tour.once (fun p hp => by
    have := (tour.everywhere p).mp hp
    rw [rectangle_square] at *; omega) tour.long

/-- Blocks and rectangles are given by inequalities, so arithmetic tells how they lie. -/
macro "by_geometry" : term => `(fun _ => by
  simp only [InBlock, rectangle_square, cond_true, cond_false, Prod.fst_swap, Prod.snd_swap]; omega)

theorem byWider (route : List Square) (valid : wider.Valid a b) (h : GrowsWider a b m n closed route wider) :
    Settles a b closed ⟨m, 0⟩ ⟨n, wider.cols⟩ true := .yes fun _ j => by
  obtain ⟨tour, nonempty, rows, near, hooked⟩ := h
  have tour := Listing.isTour_sound _ tour
  obtain ⟨_, circuit, _⟩ := valid.grow j (larger := ((rectangle a b (m + 0) (n + j * wider.cols)).square ·))
    (tour.circuit nonempty) hooked by_geometry by_geometry
  exact tour.grown circuit

theorem byWiderAndTaller (route : List Square) (wide : wider.Valid a b) (tall : taller.Valid a b)
    (inCorner : corner.Valid a b)
    (h : GrowsWider a b m n closed route wider ∧ GrowsTaller m n closed route wider taller corner) :
    Settles a b closed ⟨m, taller.cols⟩ ⟨n, wider.cols⟩ true := .yes fun i j => by
  obtain ⟨tour, nonempty, _, _, hookedRight⟩ := h.1
  obtain ⟨_, ⟨_, hookedBelow⟩, _, sameStep, ⟨_, hookedCorner⟩, tallerSpares, cornerSpares⟩ := h.2
  have tour := Listing.isTour_sound _ tour
  have : i * corner.cols = i * taller.cols := by rw [sameStep]
  suffices ∃ c, IsCircuit ((rectangle a b (m + i * taller.cols) (n + j * wider.cols)).square ·) (leap a b) closed c ∧
      ∀ e ∈ wider.hooks, Has (moves true c) (putMove false 0 (n - wider.reach + j * wider.cols) e) from
    this.elim fun _ h => tour.grown h.1
  induction j with
  | zero =>
    obtain ⟨c, circuit, keeps⟩ := tall.grow i (larger := ((rectangle a b (m + i * taller.cols) n).square ·))
      (tour.circuit nonempty) hookedBelow by_geometry by_geometry
    simpa using ⟨c, circuit, fun u v he => keeps _ (hookedRight (u, v) he) (tallerSpares _ he)⟩
  | succ j ih =>
    obtain ⟨c, circuit, hooked⟩ := ih
    generalize h : n - wider.reach + j * wider.cols = along at hooked
    have := Nat.add_one_mul j wider.cols
    obtain ⟨next, withBlock, _, gains⟩ := wide.once circuit hooked by_geometry fun _ => .rfl
    obtain ⟨after, withColumn, keeps⟩ := inCorner.grow i
      (larger := ((rectangle a b (m + i * taller.cols) (n + (j + 1) * wider.cols)).square ·))
      withBlock (fun e he => putMove_down ▸ gains _ (hookedCorner e he)) by_geometry by_geometry
    refine ⟨after, withColumn, fun e he => ?_⟩
    rw [show n - wider.reach + (j + 1) * wider.cols = wider.cols + along by omega, ← Nat.zero_add 0, ← putMove_right]
    refine keeps _ (gains _ (wide.again _ (List.mem_map_of_mem he)).1) fun hook => cornerSpares e he ?_
    rw [← has_putMove (down := false) (side := 0) (along := along)]
    simpa only [Extender.hooksAt, List.map_map, Function.comp_def, putMove_down] using hook
end
