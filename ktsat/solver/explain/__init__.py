"""Putting a proof into words and figures. It reads only the stored steps, so it can tell a proof from anywhere.

reasons             `explain`, and the order in which the ways of telling are tried
stored_proof        from the steps to their cases, in arrays
classic_arguments   dead ends, colours, pieces, and too few neighbours
story               forced moves in `forcing_steps`, and a dead end or a last count by the `plainest_weighing`
bare_weights        the weights themselves, where nothing plainer will do
asked_moves         the moves to use or avoid that the proof leans on
terms               the words for a board, or for a graph
"""
