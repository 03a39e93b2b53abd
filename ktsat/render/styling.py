"""The picture of an answer in the style that was asked for."""

from __future__ import annotations

import warnings
from dataclasses import replace

from ktsat.core.choices import Style
from ktsat.core.showing import Scene
from ktsat.formats.sizes import Width
from ktsat.render.drawing import Drawing
from ktsat.render.layout import PAGE, page_of, place
from ktsat.render.line_art import line_art
from ktsat.render.placement import Coarse, Scale, cell_for_numbers
from ktsat.render.scene import is_a_question, scene_of, tour_alone
from ktsat.render.styles import NUMBERS, PATH, in_black_and_white
from ktsat.runtime.errors import InputError, PictureWarning

# Whoever asks for one of these styles wants no pixels in its place, so they hold more than a page does.
_PATH_SCALE = replace(PAGE, cells=100_000, longest=20_000)
_NUMBERS_SCALE = replace(PAGE, cells=40_000, longest=20_000)


def styled_picture(
    value: object, style: Style, title: str | None, width: Width | None, prose_apart: bool = False
) -> Drawing:
    """An answer that the style cannot show is drawn as usual, with a warning: a "no" must not be lost."""
    picture = None
    if style == Style.LINE:
        picture = _line(tour_alone(value), title, None if width is None else width.inches)
    elif style == Style.NUMBERS:
        picture = _numbers(tour_alone(value), title)
    elif style == Style.PATH:
        picture = _path(scene_of(value), title)
    if picture is None:
        scene, prose = _without_its_prose(scene_of(value)) if prose_apart else (scene_of(value), [])
        picture = replace(page_of(scene, title=title), prose=tuple(prose))
        if style != Style.STEPS:
            notice = f"this answer shows no tour, so it is drawn as usual and not with --style {style}"
            warnings.warn(notice, PictureWarning, stacklevel=4)
    return picture if width is None else replace(picture, inches=width.inches, dpi=width.dpi)


def _without_its_prose(scene: Scene) -> tuple[Scene, list[str]]:
    """A proof or a theorem keeps its headings and legends. Its reason, and the story of each case, are paragraphs."""
    if not (scene.is_a_no or scene.exhibits):
        return scene, []
    prose = (scene.reason or "").splitlines()
    prose += [
        line for figure in scene.figures if "\n" in figure.caption for line in figure.caption.splitlines()
    ]
    figures = tuple(replace(figure, caption=figure.caption.partition("\n")[0]) for figure in scene.figures)
    return replace(scene, reason=None, figures=figures), prose


def _line(scene: Scene, title: str | None, inches: float | None) -> Drawing | None:
    if scene.path is None:
        return None
    return replace(line_art(scene.problem, scene.path, scene.path_closes, inches), title=title or "")


def _numbers(scene: Scene, title: str | None) -> Drawing | None:
    if scene.path is None and not is_a_question(scene):
        return None
    scale = replace(_NUMBERS_SCALE, smallest_cell=cell_for_numbers(scene.problem.graph.size))
    _check_fits(scene, scale, Style.NUMBERS)
    return in_black_and_white(page_of(scene, scale, title, NUMBERS))


def _path(scene: Scene, title: str | None) -> Drawing | None:
    if scene.path is None:
        return None
    _check_fits(scene, _PATH_SCALE, Style.PATH)
    return page_of(scene, _PATH_SCALE, title, PATH)


def _check_fits(scene: Scene, scale: Scale, style: Style) -> None:
    if isinstance(place(scene.problem, scale), Coarse):
        raise InputError(
            f"this {scene.problem.graph.whole} is too large for --style {style}, which draws at most "
            f"{scale.cells:,} cells, holes included, or {scale.cells // 2:,} nodes, and at most "
            f"{scale.longest // scale.smallest_cell:,} in a row: try --style line"
        )
