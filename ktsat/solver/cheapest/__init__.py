"""The cheapest tour, and a bound on it. In reading order:

flow         a minimum-cost flow that can go on after its costs have changed
two_factor   the cheapest 2-factor, with Lagrange multipliers against its short cycles
crossover    the best parts of two tours
"""
