"""What lets a value show itself. These are the only upward imports in the package."""


class Drawable:
    def __str__(self) -> str:
        from ktsat.render.text import as_text

        return "".join(as_text(self, width=200)).rstrip("\n")
