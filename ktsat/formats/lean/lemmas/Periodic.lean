import lemmas.Families
/-! ## Strips with no tour

A *periodic* weighing is written on a template: some left columns, a block, and some right columns. It is stretched
to longer boards by repeating the block. Once no move can leap over the repeats, each further one adds the same to
what is required, and the same to what is available. So a few lengths speak for all. -/

structure Template where
  left : Nat
  period : Nat
  right : Nat
  byNumber : Weighing Nat

/-- From `start` on, each term exceeds the last by the same amount. -/
def Steady (start : Nat) (sum : Nat → Nat) : Prop := ∃ step, ∀ k, start ≤ k → sum (k + 1) = sum k + step

theorem Steady.const {start c : Nat} : Steady start fun _ => c := ⟨0, by simp⟩

theorem Steady.add {start : Nat} {f g : Nat → Nat} : Steady start f → Steady start g → Steady start fun k => f k + g k
  | ⟨x, hx⟩, ⟨y, hy⟩ => ⟨x + y, fun k h => by simp only [hx k h, hy k h]; omega⟩

theorem Steady.double {start : Nat} {f : Nat → Nat} (h : Steady start f) : Steady start fun k => 2 * f k := by
  simpa only [Nat.two_mul] using h.add h

/-- A lead that does not shrink in the first step is never lost. -/
theorem Steady.stays_below {start : Nat} {f g : Nat → Nat} (hf : Steady start f) (hg : Steady start g)
    (below : f start < g start) (slower : f (start + 1) + g start ≤ g (start + 1) + f start) (more : Nat) :
    f (start + more) < g (start + more) := by
  obtain ⟨x, hx⟩ := hf
  obtain ⟨y, hy⟩ := hg
  rw [hx _ (Nat.le_refl _), hy _ (Nat.le_refl _)] at slower
  induction more with
  | zero => exact below
  | succ more ih => rw [← Nat.add_assoc, hx _ (by omega), hy _ (by omega)]; omega

namespace Template
variable (t : Template)

def width (repeats : Nat) : Nat := t.left + t.right + repeats * t.period

/-- The column of the template that a column of the stretched board stands for. -/
def source (repeats col : Nat) : Nat :=
  bif Nat.blt col t.left then col
  else bif Nat.blt col (Nat.add t.left (Nat.mul repeats t.period))
    then Nat.add t.left (Nat.mod (Nat.sub col t.left) t.period)
  else Nat.sub (Nat.add col t.period) (Nat.mul repeats t.period)

def stretched (a b m repeats : Nat) : Weighing (Option Square) :=
  t.byNumber.on fun v => (rectangleListing a b m 0).nodeNumber (v.map fun p => (p.1, t.source repeats p.2))

theorem source_eq (repeats col : Nat) : t.source repeats col =
    if col < t.left then col else if col < t.left + repeats * t.period then t.left + (col - t.left) % t.period
    else col + t.period - repeats * t.period := by
  simp only [source, cond_eq_ite, Nat.blt_eq]; rfl

/-- One more repeat changes nothing before it, and moves all that follows by a period. -/
theorem source_before {j k col : Nat} (more : j ≤ k) (early : col < t.left + j * t.period) :
    t.source k col = t.source j col := by
  have := Nat.mul_le_mul_right t.period more
  rw [source_eq, source_eq, if_pos early, if_pos (show col < t.left + k * t.period by omega)]

theorem source_after {k col : Nat} (late : t.left ≤ col) : t.source (k + 1) (col + t.period) = t.source k col := by
  rw [source_eq, source_eq, Nat.add_one_mul, show col + t.period - t.left = col - t.left + t.period by omega,
    Nat.add_mod_right]
  repeat' split
  all_goals omega

/-- A sum over the columns is steady, if each term looks at its column and at one not far to the right. -/
theorem steady_columns {α : Type} {start : Nat} (items : List α) (reach : α → Nat) (term : α → Nat → Nat → Nat)
    (near : ∀ item ∈ items, t.period + reach item ≤ start * t.period) :
    Steady start fun k => total (fun col => total (fun item =>
      if col + reach item < t.width k then term item (t.source k col) (t.source k (col + reach item)) else 0) items)
      (List.range (t.width k)) := by
  let column (k col : Nat) := total (fun item =>
    if col + reach item < t.width k then term item (t.source k col) (t.source k (col + reach item)) else 0) items
  have before {k col : Nat} (more : start ≤ k) (early : col < t.left + t.period) : column k col = column start col :=
    total_congr fun item mem => by
      have := near item mem
      have := Nat.mul_le_mul_right t.period more
      rw [if_pos (by rw [width]; omega), if_pos (by rw [width]; omega), t.source_before more (by omega),
        t.source_before (col := col + reach item) more (by omega)]
  have after (k col : Nat) : column (k + 1) (t.left + t.period + col) = column k (t.left + col) :=
    total_congr fun item _ => by
      rw [← t.source_after (col := t.left + col) (k := k) (by omega),
        ← t.source_after (col := t.left + col + reach item) (k := k) (by omega)]
      simp only [width, Nat.add_one_mul]
      exact ite_congr (by apply propext; omega) (fun _ => by congr 2 <;> omega) fun _ => rfl
  refine ⟨total (fun col => column start (t.left + col)) (List.range t.period), fun k more => ?_⟩
  show total (column (k + 1)) _ = total (column k) _ + _
  rw [show t.width (k + 1) = t.left + t.period + (t.right + k * t.period) by simp only [width, Nat.add_one_mul]; omega,
    show t.width k = t.left + (t.right + k * t.period) by rw [width]; omega,
    List.range_add (n := t.left + t.period), List.range_add (n := t.left), List.range_add (n := t.left)]
  simp only [total_append, total_map, after]
  have left : total (column (k + 1)) (List.range t.left) = total (column k) (List.range t.left) :=
    total_congr fun col h => by
      have := List.mem_range.mp h
      rw [before (by omega) (by omega), before more (by omega)]
  have block : total (fun col => column (k + 1) (t.left + col)) (List.range t.period) =
      total (fun col => column start (t.left + col)) (List.range t.period) :=
    total_congr fun col h => before (by omega) (by simpa using h)
  omega

variable (a b m : Nat) (closed : Bool)

def nodes (k : Nat) : List (Option Square) := andHub closed (rectangleListing a b m (t.width k)).squares
def proper (k : Nat) : Nat := (t.stretched a b m k).properRegions (t.nodes a b m closed k)
def required (proper k : Nat) : Nat := (t.stretched a b m k).required (t.nodes a b m closed k) proper
def available (k : Nat) : Nat :=
  (t.stretched a b m k).available (t.nodes a b m closed k) ((rectangleListing a b m (t.width k)).links closed)

/-- The weighing holds up to `start` repeats, which no move can leap over, and one more does not weaken it. -/
abbrev Holds (start : Nat) : Prop :=
  t.period + max a b ≤ start * t.period ∧ (closed ∨ 2 ≤ (t.left + t.right) * m) ∧
  (∀ k ∈ List.range (start + 1), t.available a b m closed k < t.required a b m closed (t.proper a b m closed k) k) ∧
  t.available a b m closed (start + 1) + t.required a b m closed (t.proper a b m closed start) start ≤
    t.required a b m closed (t.proper a b m closed start) (start + 1) + t.available a b m closed start

variable {a b m closed} {start : Nat}

theorem steady_squares (near : t.period + max a b ≤ start * t.period) (f : Square → Nat) :
    Steady start fun k => total (fun p => f (p.1, t.source k p.2)) (rectangleListing a b m (t.width k)).squares := by
  have steady := t.steady_columns (start := start) (List.range m) (fun _ => 0) (fun row col _ => f (row, col)) (by omega)
  refine cast (congrArg _ (funext fun k => ?_)) steady
  simp only [rectangleListing, product, total_flatMap, total_map]
  exact total_congr fun col h => by simp [List.mem_range.mp h]

theorem steady_nodes (near : t.period + max a b ≤ start * t.period) (f : Option Square → Nat) :
    Steady start fun k => total (fun v => f (v.map fun p => (p.1, t.source k p.2))) (t.nodes a b m closed k) := by
  have squares := t.steady_squares (m := m) near fun p => f (some p)
  cases closed
  · simpa [nodes, andHub] using Steady.add (Steady.const (c := f none)) squares
  · simpa [nodes, andHub] using squares

theorem steady_available (near : t.period + max a b ≤ start * t.period) : Steady start (t.available a b m closed) := by
  let w := t.byNumber.on (rectangleListing a b m 0).nodeNumber
  have hub := t.steady_squares (m := m) near fun p => w.gain (none, some p)
  have edges := t.steady_columns (start := start) (fan a b m) (·.2.2)
    (fun e left right => w.gain (some (e.1.1, left), some (e.2.1, right))) fun e h => by have := fan_reach h; omega
  refine Steady.add (t.steady_nodes near fun _ => 2 * t.byNumber.level) ?_
  simp only [Listing.links, total_append]
  refine Steady.add ?_ ?_
  · cases closed
    · simp only [cond_false, total_map]; exact hub
    · exact Steady.const (c := 0)
  · simp only [rectangleListing, total_map, total_flatMap, total_filter, Nat.blt_eq]
    exact edges

theorem steady_required (near : t.period + max a b ≤ start * t.period) (proper : Nat) :
    Steady start (t.required a b m closed proper) :=
  (t.steady_nodes near (t.byNumber.on (rectangleListing a b m 0).nodeNumber).weight).double.add
    (Steady.const (c := 2 * regionSum t.byNumber.regions proper))

/-- Every node has a twin on the next longer board. So a region keeps an inside and an outside. -/
theorem stays_proper {set k : Nat} (h : AreProper (t.stretched a b m k).inside set (t.nodes a b m closed k)) :
    AreProper (t.stretched a b m (k + 1)).inside set (t.nodes a b m closed (k + 1)) := by
  have twin : ∀ v ∈ t.nodes a b m closed k, ∃ v' ∈ t.nodes a b m closed (k + 1),
      (t.stretched a b m (k + 1)).inside v' = (t.stretched a b m k).inside v := by
    simp only [nodes, mem_andHub, Listing.mem_squares, rectangle_square, width, Nat.add_one_mul]
    rintro (_ | ⟨row, col⟩) mem
    · exact ⟨none, mem, rfl⟩
    · by_cases early : col < t.left
      · exact ⟨some (row, col), by simp at *; omega, by simp [stretched, Weighing.on, source_eq, early]⟩
      · exact ⟨some (row, col + t.period), by simp at *; omega,
          by simp [stretched, Weighing.on, t.source_after (Nat.le_of_not_lt early)]⟩
  intro i mem
  obtain ⟨x, hx, y, hy, differ⟩ := h i mem
  obtain ⟨x', hx', sameX⟩ := twin x hx
  obtain ⟨y', hy', sameY⟩ := twin y hy
  exact ⟨x', hx', y', hy', by rwa [sameX, sameY]⟩
end Template

theorem byPeriodicWeighing {a b m : Nat} {closed : Bool} (t : Template) (start : Nat) (h : t.Holds a b m closed start) :
    Settles a b closed ⟨m, 0⟩ ⟨t.left + t.right, t.period⟩ false := .no fun _ k route tour => by
  obtain ⟨near, large, short, slower⟩ := h
  obtain ⟨proper, areProper, holds⟩ : ∃ proper, AreProper (t.stretched a b m k).inside proper (t.nodes a b m closed k) ∧
      t.available a b m closed k < t.required a b m closed proper k := by
    by_cases few : k ≤ start
    · exact ⟨_, Weighing.properRegions_sound _ _, short k (by simp; omega)⟩
    · obtain ⟨more, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_not_le few)
      refine ⟨t.proper a b m closed start, ?_,
        (t.steady_available near).stays_below (t.steady_required near _) (short start (by simp)) slower more⟩
      exact more.rec (Weighing.properRegions_sound _ _) fun _ => t.stays_proper
  have large : (rectangleListing a b m (t.width k)).makesCircuits closed := by
    have size := total_const (l := (rectangleListing a b m (t.width k)).squares) 1
    conv at size => lhs; simp only [rectangleListing, product, total_flatMap, total_map, total_const, List.length_range]
    simp only [Nat.mul_one] at size
    simp only [Listing.makesCircuits, ← size, Bool.or_eq_true, decide_eq_true_eq]
    exact large.imp id fun h => Nat.le_trans h (Nat.mul_le_mul_right m (Nat.le_add_right ..))
  exact Nat.not_le.mpr holds <| IsTour.weighed (board := rectangle a b m (t.width k)) tour large _ areProper
    (used := []) (unused := []) .nil (by simp) .nil (by simp)
