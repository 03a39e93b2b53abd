"""`--texture`, for the verbs that find a tour."""

import argparse

from ktsat.core.choices import Texture


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--texture",
        choices=tuple(Texture),
        help="rework the tour: random mixes its slopes, and lace knots it evenly with many crossings",
    )
