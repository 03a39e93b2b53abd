"""Give a board a tour, by removing or adding few squares.

With --grow, squares may be added beyond the board's frame, and are named in
the new frame. A graph only loses nodes. If the repair is large, or there is
none, a short search tries the other kinds of change, and names a far smaller
one if it finds one.
Exit 0: a repair. 1: there is none. 3: none was found in time.

examples:
  ktsat repair 3x7 --closed
  ktsat repair 7x7 --closed --keep-symmetry
  ktsat repair 4x4 --closed --add --grow
  ktsat repair 4x4 --closed --keep 0,0 --save-mask mended.txt
"""

import argparse
from functools import partial

from ktsat.cli import common, flags
from ktsat.core.choices import Change

USAGE = "SIZE|FILE"

_CHANGES = {
    Change.REMOVE: "remove squares (the default)",
    Change.ADD: "add squares",
    Change.EITHER: "remove or add squares",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    group = parser.add_mutually_exclusive_group()
    for change, words in _CHANGES.items():
        group.add_argument(f"--{change}", dest="change", action="store_const", const=change, help=words)
    parser.set_defaults(change=Change.REMOVE)
    parser.add_argument(
        "--grow",
        action="store_true",
        help="let --add and --either reach beyond the frame",
    )
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="SQ",
        help="leave this square or hole as it is; repeatable",
    )
    parser.add_argument(
        "--keep-symmetry",
        action="store_true",
        help="change squares together with their mirror images and turns",
    )
    parser.add_argument("--save-mask", metavar="FILE", help="write the new board as a mask")
    flags.add_texture_option(parser)
    flags.add_effort_options(parser)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.repair.repair import repair
    from ktsat.verbs.save import check_target, save

    if options.save_mask:
        check_target(options.save_mask, (".txt",))
    result = common.answer(
        options,
        partial(
            repair,
            change=options.change,
            keep=options.keep,
            keep_symmetry=options.keep_symmetry,
            grow=options.grow,
            texture=options.texture,
        ),
    )
    if options.save_mask and result.tour is not None:
        save(result.tour.problem, options.save_mask)
    return common.exit_code(result)
