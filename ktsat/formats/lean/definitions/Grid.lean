import definitions.Tour
import definitions.Leaps

/-- Which edges of the board are joined. The last two join left to right with a twist. -/
inductive Wrap | flat | cylinder | torus | mobius | klein

/-- Where a place beyond an edge really is. -/
def Wrap.fold (height width row col : Int) : Wrap → Int × Int
  | flat => (row, col)
  | cylinder => (row, col % width)
  | torus => (row % height, col % width)
  | mobius => (if col / width % 2 = 0 then row else height - 1 - row, col % width)
  | klein => ((if col / width % 2 = 0 then row else height - 1 - row) % height, col % width)

def grid (height width : Nat) (wrap : Wrap) (leaps : List (Int × Int)) (mask : List (List Nat)) :
    Board (Int × Int) where
  square p := p.1 < height && p.2 < width && isMarked mask p.1 p.2
  move p q := p ≠ q && (shifts leaps).any fun s => wrap.fold height width (p.1 + s.1) (p.2 + s.2) = q
