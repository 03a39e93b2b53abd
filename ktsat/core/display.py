"""What lets a value show itself. These are the only upward imports in the package."""

_PRINTED_WIDTH = 200  # Characters. `str` sums up a grid that is wider.


class Drawable:
    """A value that prints as its text, and that a notebook shows as its picture."""

    def __str__(self) -> str:
        from ktsat.render.text import as_text

        return "".join(as_text(self, width=_PRINTED_WIDTH)).rstrip("\n")

    def _repr_svg_(self) -> str:
        from ktsat.render.layout import NOTEBOOK, picture_of
        from ktsat.render.svg import as_svg

        return as_svg(picture_of(self, NOTEBOOK))

    def _repr_png_(self) -> bytes:
        """JupyterLab shows this in place of the SVG while a notebook is not trusted."""
        from ktsat.render.layout import NOTEBOOK, picture_of
        from ktsat.render.png import as_thumbnail

        return as_thumbnail(picture_of(self, NOTEBOOK))


def player_frame(value: Drawable) -> str:
    """The player in a frame of its own, so that several can share a notebook.

    A notebook that is not trusted loses the frame and the style sheet, and so shows the picture behind them.
    """
    from base64 import b64encode
    from html import escape

    from ktsat.render.html import as_html

    page = escape(as_html(value))
    style = "width: 100%; max-width: 46rem; height: 680px; border: 0"
    still = b64encode(value._repr_png_()).decode()
    return (
        "<style>iframe + img.ktsat-still { display: none !important }</style>"
        f'<iframe title="ktsat player" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
        f'<img class="ktsat-still" alt="{escape(repr(value))}" src="data:image/png;base64,{still}">'
    )
