import json

from brute import rectangle

import ktsat


def test_warnsdorff_follows_its_rule_from_every_corner():
    case = rectangle(8, 8)
    for corner in ((0, 0), (0, 7), (7, 0), (7, 7)):
        lesson = ktsat.teach("warnsdorff", start=corner)
        assert case.accepts(lesson.tour)
        for index, step in enumerate(lesson.steps[1:], 1):
            free = set(lesson.tour[index:])
            counts = {
                a: sum(case.joined(a, b) for b in free)
                for a in free
                if case.joined(lesson.tour[index - 1], a)
            }
            assert counts == {(row, col): count for row, col, count in step.onward}
            assert counts[step.square] == min(counts.values())


def test_a_stuck_method_says_whether_a_tour_exists(cli):
    lessons = (
        ktsat.teach("warnsdorff", "5x5", start=(0, 2), tie_break="random", seed=seed) for seed in range(200)
    )
    missed = next(each for each in lessons if each.tour is None)
    assert (missed.status, missed.tour_exists) == ("unknown", True)
    done = cli("teach warnsdorff 4x4 --json")
    assert (done.code, json.loads(done.out)["tour_exists"], ktsat.check(json.loads(done.out)).status) == (
        3,
        False,
        "valid",
    )


def test_diamonds_and_squares_works_from_every_start():
    diamond = {(0, 0), (1, 2), (3, 3), (2, 1), (0, 3), (1, 1), (3, 0), (2, 2)}
    for start in rectangle(8, 8).squares:
        tour = ktsat.teach("diamonds", start=start).tour
        assert rectangle(8, 8, start=start).accepts(tour)
        assert all(len({(r // 4, c // 4) for r, c in tour[at : at + 4]}) == 1 for at in range(0, 64, 4))
        kinds = [(r % 4, c % 4) in diamond for r, c in tour]
        assert kinds == ([kinds[0]] * 16 + [not kinds[0]] * 16) * 2


def test_diamonds_and_squares_looks_for_a_way_that_answers_the_question():
    closed = rectangle(8, 8, closed=True, start=(0, 1))
    assert not closed.accepts(ktsat.teach("diamonds", start=(0, 1)).tour)
    assert closed.accepts(ktsat.teach("diamonds", start=(0, 1), closed=True).tour)
