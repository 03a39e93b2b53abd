"""Magic tours: why a board plainly has none, and the searches that find one."""
