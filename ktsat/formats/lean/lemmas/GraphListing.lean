import definitions.Graph
import lemmas.Listing
/-! ## The listing of a graph -/

def graphListing {neighbours : List (List Nat)} : Listing (graph neighbours) where
  squares := List.range neighbours.length
  edges := neighbours.zipIdx.flatMap fun (others, p) => others.map (p, ·)
  number := id
  once := List.nodup_range
  mem_squares := by simp [graph]
  mem_edges p q hp hq move := by
    simp only [graph, decide_eq_true_eq, Bool.or_eq_true] at hp hq move
    simpa [Has, List.mem_zipIdx_iff_getElem?, hp, hq] using move
