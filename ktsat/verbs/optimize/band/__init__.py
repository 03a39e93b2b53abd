"""Few turns or crossings on a large rectangle. Only the band along its edge is searched. In reading order:

lining      fills the inside with straight lines, and puts the band's squares in order
estimates   what each square of the band will probably cost
beam        chooses the band's moves, square by square
search      tries several linings, with ever wider beams
"""
