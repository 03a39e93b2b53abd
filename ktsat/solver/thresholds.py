"""The sizes, in squares, and the counts at which the choice of engine changes. Each was found by measuring."""

# A circuit needs three squares, and swapping two of its moves needs four.
STITCH_FROM = 4

# Up to here, CP-SAT tours the whole board in milliseconds, so it has the first turn.
MODEL_FIRST_UP_TO = 300

# A graph may be dense, and then its model is large. It has that turn only up to so many edges.
MODEL_FIRST_EDGES_UP_TO = 1500

# Past this, one CP-SAT model of the whole board is hopeless, and gets no turns while another engine can run.
MODEL_UP_TO = 20_000

# One linear program takes at most so many squares. Past this, each of its solves takes seconds.
LINEAR_UP_TO = 3000

# From here, a board is large: CP-SAT is slow on it, and stitching gets more turns.
LARGE_FROM = 2000

# One turn of CP-SAT on thousands of squares costs as much as so many fresh starts of stitching.
STITCHING_TURNS = 8

# CaDiCaL with cuts takes a graph of at most so many edges. Past this, it reads few covers in a minute.
CUTS_EDGES_UP_TO = 50_000

# What holds a cycle shut can lie far from it. Up to here, one search of the whole board for that is affordable.
WHOLE_PROOF_UP_TO = 400_000

# Up to here, that search comes before any mending if merging has left only tiny cycles.
SHATTERED_PROOF_UP_TO = 4_000_000

# The step-by-square model gets no turns where more steps than this lie between two clues.
STEPS_GAP_UP_TO = 100

# Nor on a graph whose nodes have more neighbours than this on average, if steering can be tried.
STEPS_DEGREE_UP_TO = 24

# It takes at most so many pairs of a step and a square.
MOST_CANDIDATES = 5_000_000

# If a missing step lies, on average, in a gap of at most so many, a puzzle is dense: that model suits it best.
DENSE_GAP_UP_TO = 30

# On a dense puzzle, that model gets so many turns in a round.
DENSE_TURNS = 20

# It gets so many before the board is toured without its clues, which a board with no tour must wait for.
HEAD_START_TURNS = 5

# Up to here, CP-SAT takes clues in its stride, and steering is not tried.
STEER_ABOVE = 80

# Paths between clues need room to grow. Steering is tried only if some stretch has so many moves.
STEER_GAP_FROM = 20

# Each try of steering a whole tour looks at every clue, so that takes at most so many.
STEER_MOST_CLUES = 200

# From here, steering a whole tour has a turn before paths are grown, and one more for each doubling of the size.
STEER_TOUR_FIRST_FROM = 25_000

# Past MODEL_FIRST_UP_TO, steering is the likelier to succeed, and gets so many turns for each of CP-SAT's.
STEERING_TURNS = 4

# Below this, a folded graph may have too few nodes for a circuit.
FOLD_FROM = 12

# Past MODEL_FIRST_UP_TO, folding gets so many turns for each that CP-SAT has on the unfolded board.
FOLDING_TURNS = 16

# Steps that crowd each other are sought in stretches of up to so many moves, and among so many nodes: half a second.
CROWD_STRETCHES_UP_TO = 30
CROWD_NODES = 200_000

# The search for magic sums keeps tables of every step by every square, and finds nothing long before this.
MAGIC_UP_TO = 1024

# Up to here, a "no" ends with a nearby question that has a tour. Above, finding one would delay the answer.
SUGGEST_UP_TO = 1000

# Above this, a proof or model is millions of small lists and no garbage. Scanning them would double the time.
PAUSE_COLLECTOR_ABOVE = 20_000
