"""A drawing on the user's matplotlib axes."""

from __future__ import annotations

from matplotlib.artist import Artist, allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D, Bbox

from ktsat.render.drawing import PAPER, Drawing
from ktsat.render.fonts import warn_of_missing_letters
from ktsat.render.painting import Painter

_BELOW_THE_USERS = 0.5  # The least of matplotlib's default z-orders, but for an image's, is 1.


def draw_on(ax: Axes, drawing: Drawing) -> None:
    """On a flat board, x is then the column and y the row."""
    warn_of_missing_letters([drawing])
    left, top, across, down = drawing.first_square or (-0.5, -0.5, 1, 1)
    to_data = Affine2D().translate(-left - across / 2, -top - down / 2).scale(1 / across, 1 / down)
    bounds = Bbox.from_bounds(0, 0, drawing.width, drawing.height).transformed(to_data)
    ax.add_patch(
        Rectangle(bounds.p0, bounds.width, bounds.height, color=PAPER, fill=drawing.has_paper, lw=0, zorder=0)
    )
    ax.add_artist(_Picture(drawing, to_data))
    ax.set(xlim=(bounds.x0, bounds.x1), ylim=(bounds.y1, bounds.y0), aspect=down / across)
    ax.set_axis_off()


class _Picture(Artist):  # type: ignore[misc]
    """Its lines and letters scale with the axes, so that it looks the same in a small subplot."""

    zorder = _BELOW_THE_USERS

    def __init__(self, drawing: Drawing, to_data: Affine2D) -> None:
        super().__init__()
        self._drawing = drawing
        self._to_data = to_data

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible() and self.axes is not None:
            transform = (self._to_data + self.get_transform()).get_affine()
            Painter(renderer, self.axes.bbox).paint(self._drawing, Affine2D(transform.get_matrix()))
        self.stale = False
