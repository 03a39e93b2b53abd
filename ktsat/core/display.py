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


def player_frame(value: Drawable) -> str:
    """The player in a frame of its own, so that several can share a notebook."""
    from html import escape

    from ktsat.render.html import as_html

    page = escape(as_html(value))
    style = "width: 100%; max-width: 46rem; height: 680px; border: 0"
    return f'<iframe title="ktsat player" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
