"""The tests that anyone would make before calling a solver."""

from peers.task import Task


def is_hopeless(task: Task) -> bool:
    """Whether the graph has a dead end, is in pieces, or has two colours that are not level."""
    if min(map(len, task.neighbours)) < 2:
        return True
    colours = {0: True}
    reached = [0]
    has_two_colours = True
    for node in reached:
        for other in task.neighbours[node]:
            if other not in colours:
                colours[other] = not colours[node]
                reached.append(other)
            elif colours[other] == colours[node]:
                has_two_colours = False
    if len(reached) < len(task.neighbours):
        return True
    return has_two_colours and 2 * list(colours.values()).count(True) != len(reached)
