import lemmas.Circuits
/-! ## Weighings

A weighing gives weights to the nodes, and to some regions. A move is *worth* the weights of its two ends,
and of each region whose border it crosses. A circuit has two moves at each node, and at least two across each
border. So its moves are worth at least twice all the weights, which is what it *requires*.

They are worth at most what all the moves of positive worth are, which is what is *available*. If that is
less than is required, there is no circuit.

To keep to natural numbers, every node's weight is raised by `level`, and so every move's worth by twice that. -/

structure Weighing (V : Type) where
  level : Nat
  weight : V → Nat
  regions : List Nat  -- The weight of each.
  inside : V → Nat  -- The set of regions that hold a node.

/-- The weights of a set of regions. -/
def regionSum : List Nat → Nat → Nat
  | [], _ => 0
  | weight :: rest, set =>
    bif Nat.beq set 0 then 0 else Nat.add (Nat.mul weight (Nat.mod set 2)) (regionSum rest (Nat.div set 2))

theorem regionSum_cons {weight set : Nat} {rest : List Nat} :
    regionSum (weight :: rest) set = weight * (set % 2) + regionSum rest (set / 2) := by
  cases set with
  | zero => cases rest <;> simp [regionSum]
  | succ _ => rfl

section
variable {V W : Type} {c : List V}

theorem chain_crosses (side : V → Nat) (x y : V) (l : List V) :
    (side x ^^^ side y) % 2 ≤ total (fun e => (side e.1 ^^^ side e.2) % 2) (chain x l y) := by
  induction l generalizing x with
  | nil => simp [chain]
  | cons z l ih =>
    have := ih z
    have := @Nat.xor_mod_two_eq_one (side x) (side y)
    have := @Nat.xor_mod_two_eq_one (side x) (side z)
    have := @Nat.xor_mod_two_eq_one (side z) (side y)
    simp only [chain, total_cons]; omega

/-- A circuit crosses a border on its way from one side to the other, and again on its way back. -/
theorem circuit_crosses (side : V → Nat) {x y : V} (hx : x ∈ c) (hy : y ∈ c)
    (differ : (side x).testBit 0 ≠ (side y).testBit 0) :
    2 ≤ total (fun e => (side e.1 ^^^ side e.2) % 2) (moves true c) := by
  obtain ⟨before, after, rfl⟩ := List.append_of_mem hx
  obtain ⟨there, back, split⟩ := List.append_of_mem (a := y) (l := after ++ before) (by grind)
  rw [total_perm moves_rotate, List.cons_append, split, moves_closed, chain_append, total_append]
  have := chain_crosses side x y there
  have := chain_crosses side y x back
  have := @Nat.xor_mod_two_eq_one (side x) (side y)
  have := @Nat.xor_mod_two_eq_one (side y) (side x)
  simp only [Nat.testBit_zero, ne_eq, decide_eq_decide] at differ
  omega

/-- Each region of the set has a node inside, and a node outside. -/
def AreProper (inside : V → Nat) (set : Nat) (nodes : List V) : Prop :=
  ∀ i, set.testBit i → ∃ x ∈ nodes, ∃ y ∈ nodes, (inside x).testBit i ≠ (inside y).testBit i

theorem borders_crossed (regions : List Nat) {inside : V → Nat} {set : Nat} (proper : AreProper inside set c) :
    2 * regionSum regions set ≤
      total (fun e => regionSum regions (inside e.1 ^^^ inside e.2)) (moves true c) := by
  induction regions generalizing inside set with
  | nil => simp [regionSum]
  | cons weight rest ih =>
    have others := ih (inside := fun v => inside v / 2) (set := set / 2) fun i => by
      simpa only [Nat.testBit_div_two] using proper (i + 1)
    simp only [regionSum_cons, total_add, total_mul, Nat.xor_div_two]
    rcases Nat.mod_two_eq_zero_or_one set with h | h <;> rw [h]
    · omega
    · obtain ⟨x, hx, y, hy, differ⟩ := proper 0 (by simp [h])
      have := Nat.mul_le_mul_left weight (circuit_crosses inside hx hy differ)
      omega

namespace Weighing
variable (w : Weighing V)

/-- The same weighing, on nodes that go by other names. -/
def on (name : W → V) : Weighing W :=
  ⟨w.level, fun v => w.weight (name v), w.regions, fun v => w.inside (name v)⟩

def ofTables (level : Nat) (regions : List Nat) (bits weights insides : Nat) : Weighing Nat :=
  ⟨level, digit bits weights, regions, digit regions.length insides⟩

def raisedWorth (e : V × V) : Nat :=
  Nat.add (Nat.add (w.weight e.1) (w.weight e.2)) (regionSum w.regions (Nat.xor (w.inside e.1) (w.inside e.2)))

/-- How far a move's worth lies above 0, and how far below. -/
def gain (e : V × V) : Nat := Nat.sub (w.raisedWorth e) (Nat.mul 2 w.level)
def loss (e : V × V) : Nat := Nat.sub (Nat.mul 2 w.level) (w.raisedWorth e)

/-- The regions that part two nodes which follow each other in the list. No other region may count. -/
def properRegions : List V → Nat
  | x :: y :: rest => Nat.lor (Nat.xor (w.inside x) (w.inside y)) (properRegions (y :: rest))
  | _ => 0

def required (nodes : List V) (proper : Nat) : Nat := 2 * total w.weight nodes + 2 * regionSum w.regions proper
def available (nodes : List V) (edges : List (V × V)) : Nat :=
  total (fun _ => 2 * w.level) nodes + total w.gain edges

theorem raisedWorth_eq (e : V × V) :
    w.raisedWorth e = w.weight e.1 + w.weight e.2 + regionSum w.regions (w.inside e.1 ^^^ w.inside e.2) := rfl

theorem properRegions_sound (nodes : List V) : AreProper w.inside (w.properRegions nodes) nodes := by
  intro i
  fun_induction properRegions w nodes with
  | case1 x y rest ih =>
    intro (h : (w.inside x ^^^ w.inside y ||| _).testBit i)
    simp only [Nat.testBit_or, Nat.testBit_xor, Bool.or_eq_true] at h
    rcases h with h | h
    · exact ⟨x, by simp, y, by simp, by simpa using h⟩
    · obtain ⟨p, hp, q, hq, differ⟩ := ih h
      exact ⟨p, .tail _ hp, q, .tail _ hq, differ⟩
  | case2 => simp

/-- What a circuit requires is available, even without the gains of some moves that it does not use, and with
the losses of some that it does. -/
theorem sound {nodes : List V} {edges used unused : List (V × V)} {proper : Nat}
    (distinct : Distinct (moves true c ++ unused)) (listed : ∀ e ∈ moves true c ++ unused, Has edges e)
    (usedDistinct : Distinct used) (areUsed : ∀ e ∈ used, Has (moves true c) e)
    (visits : c.Perm nodes) (areProper : AreProper w.inside proper nodes) :
    w.required nodes proper + total w.gain unused + total w.loss used ≤ w.available nodes edges := by
  have symm (e : V × V) : w.raisedWorth e.swap = w.raisedWorth e := by
    simp [raisedWorth_eq, Nat.xor_comm, Nat.add_comm]
  have gains := total_le_of_has (f := w.gain) (by simp [gain, symm]) distinct listed
  have losses := total_le_of_has (f := w.loss) (by simp [loss, symm]) usedDistinct areUsed
  have borders := borders_crossed (c := c) w.regions (by simpa only [AreProper, visits.mem_iff] using areProper)
  have balance : total (fun e => w.raisedWorth e + w.loss e) (moves true c) =
      total (fun e => 2 * w.level + w.gain e) (moves true c) :=
    total_congr fun e _ => by simp only [gain, loss, Nat.sub_eq, Nat.mul_eq]; omega
  simp only [raisedWorth_eq, total_add, total_tails, total_heads, total_append] at balance gains
  rw [total_tails fun _ => 2 * w.level] at balance
  simp only [required, available, ← total_perm visits]
  omega
end Weighing
end
