"""The one local search: it reworks a finished tour, for whatever cost is handed in.

costs        what can be handed in: prices of moves and of pairs of moves, and rules on steps
annealer     the search: find an exchange, judge it, and make it
exchange     the pieces into which an exchange cuts the tour, and how they join up
price_list   what each move would cost the tour as it stands
misfit       how far the steps are from keeping their rules
engine       anneals a tour that ignores some rules on steps, until it keeps them
"""
