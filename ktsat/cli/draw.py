"""Draw a saved answer or a board, as text, a picture or a page.

FILE is a ktsat document, a numbered grid, a list of squares or nodes, a mask or
a graph file. A tour or proof is verified first. Without -o, the drawing is
text. The picture of a theorem is its table of sizes, which -v also prints.
Exit 0: drawn. 2: bad input, such as a false tour or proof.
3: the theorem does not settle the size after --why.

examples:
  ktsat solve 8x8 --closed -o tour.json
  ktsat draw tour.json -o tour.svg -o tour.html --title "A closed tour"
  ktsat theorem --closed --rows 3 --workers 1 -o strip.json
  ktsat draw strip.json --why 3x40 -o extender.svg
"""

import argparse

from ktsat.cli import common, flags, outputs
from ktsat.cli.console import YES
from ktsat.runtime.errors import InputError

USAGE = "FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what to draw; - is standard input")
    parser.add_argument(
        "--why",
        metavar="SIZE",
        help="of a theorem, draw the part that settles this size, such as a base tour with its extender",
    )
    flags.add_board_options(parser, positional=False)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.draw import draw

    outputs.check_outputs(options)
    if options.why is not None:
        return _show_why(options)
    outputs.show(common.open_answer(options, draw), options)
    return YES


def _show_why(options: argparse.Namespace) -> int:
    from ktsat.formats.sizes import parse_any_size
    from ktsat.verbs.draw import draw
    from ktsat.verbs.theorem.statement import Theorem

    if options.json or any(path.lower().endswith(".json") for path in options.output):
        raise InputError(
            "a part proves nothing by itself: solve SIZE --by FILE gives a document that can be checked"
        )
    rows, cols = parse_any_size(options.why)
    theorem = common.open_answer(options, draw)
    if not isinstance(theorem, Theorem):
        raise InputError("--why is for a theorem's file, as ktsat theorem -o FILE.json writes it")
    part = theorem.why(rows, cols)
    outputs.show(part, options)
    return common.exit_code(part)
