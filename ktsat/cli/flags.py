"""The options that several verbs take."""

import argparse

from ktsat.core.choices import EngineChoice, Style, Texture
from ktsat.formats.options import add_question_options


def add_board_options(
    parser: argparse.ArgumentParser,
    positional: bool = True,
    several_pieces: bool = False,
    layers_help: str = "cut the rows into N layers, for a box",
) -> None:
    """The board, how to read it, and the question. Without `positional`, only --mask names a board."""
    mask_help = "the board that the answer is for: a size, or a mask, picture or graph file"
    if positional:
        mask_help = "another way to name the board's file"
        parser.add_argument(
            "board",
            nargs="?",
            metavar="SIZE|FILE",
            help="8x8, a box such as 4x4x4, or a mask, picture or graph file; - is standard input",
        )
    group = parser.add_argument_group(
        "reading a mask", "A mask draws a board as text: # is a square, and . is a hole."
    )
    group.add_argument("--mask", metavar="FILE", help=mask_help)
    group.add_argument("--square", metavar="CHARS", help="the marks that are squares")
    group.add_argument("--hole", metavar="CHARS", help="the marks that are holes")
    group.add_argument("--invert", action="store_true", help="swap squares and holes")
    group.add_argument(
        "--size",
        metavar="ROWSxCOLS",
        help="scale a picture, or fold a mask of one line; 40x or x40 gives one side",
    )
    group.add_argument("--layers", metavar="N", help=layers_help)
    group.add_argument(
        "--in-order", action="store_true", help="numbers give an order from start to end, and not steps"
    )
    group.add_argument("--adjacency", action="store_true", help="read a matrix of 0 and 1 as a graph's")
    group.add_argument(
        "--encoding", metavar="NAME", help="of a text file, such as cp437; by default, detected"
    )
    add_question_options(parser, several_pieces)


def add_effort_options(parser: argparse.ArgumentParser, engine: bool = False) -> argparse._ArgumentGroup:
    """Returns their group, to which a verb may add its own."""
    group = parser.add_argument_group("effort")
    group.add_argument("--time-limit", type=float, metavar="SECONDS", help="give up after this long")
    group.add_argument(
        "--seed", type=int, default=0, metavar="N", help="another seed may give another answer"
    )
    group.add_argument("--workers", type=int, metavar="N", help="how many cores to use")
    if engine:
        group.add_argument(
            "--engine",
            choices=tuple(EngineChoice),
            default=EngineChoice.AUTO,
            help="auto, the default, picks a method; cpsat gives the whole board to CP-SAT",
        )
    return group


def add_texture_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--texture",
        choices=tuple(Texture),
        help="rework the tour: random mixes its slopes, and lace knots it evenly with many crossings",
    )


def add_counting_options(parser: argparse.ArgumentParser, directed: bool = False) -> None:
    if directed:
        parser.add_argument("--directed", action="store_true", help="count a tour and its reverse as two")
    parser.add_argument(
        "--up-to-symmetry", action="store_true", help="take a tour's rotations and reflections as one"
    )
    parser.add_argument(
        "--shifts",
        action="store_true",
        help="with --up-to-symmetry, also take a tour's shifts round a wrapped board as one",
    )
    parser.add_argument(
        "--memory", metavar="SIZE", help="use at most this, such as 8G; by default, most of what is free"
    )


def add_output_options(
    parser: argparse.ArgumentParser, formats: str = ".txt .json .csv .svg .png .pdf .tex .html .lean"
) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print the answer as a ktsat document, in JSON")
    group.add_argument("--compact", action="store_true", help="in JSON, store a tour as one character a move")
    group.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help=f"write a file, by its suffix: {formats}; repeatable",
    )
    group.add_argument("--title", metavar="TEXT", help="the heading of a picture")
    parser.set_defaults(style=Style.STEPS, width=None)
    if ".svg" in formats:
        group.add_argument(
            "--style",
            choices=tuple(Style),
            help="of a picture: steps by default; numbers is black and white, and line is for a plotter",
        )
        group.add_argument(
            "--width", metavar="LENGTH", help="of a picture, such as 180mm; also cm, in, pt, px"
        )
    group.add_argument(
        "-q", "--quiet", action="store_true", help="print only errors, warnings and what --json asks for"
    )
    group.add_argument("-v", "--verbose", action="store_true", help="print more, such as a tour's moves")
