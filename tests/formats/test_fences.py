"""What was pasted with its Markdown fence reads as it would without."""

import pytest

import ktsat

GRAPH = "p edge 3 2\ne 1 2\ne 2 3\n"


@pytest.mark.parametrize("opening", ["```\n", "\ufeff\n ```text\n\n"])
@pytest.mark.parametrize("kind", ["graph", "document", "mask"])
def test_a_fence_changes_nothing(opening, kind, tmp_path):
    ktsat.save(ktsat.Board.rectangle(3, 4), tmp_path / "board.json")
    text = {"graph": GRAPH, "document": (tmp_path / "board.json").read_text(), "mask": "###\n#.#\n"}[kind]
    (tmp_path / "pasted").write_text(f"{opening}{text}```\n", encoding="utf-8")
    assert ktsat.read(tmp_path / "pasted") == ktsat.parse(text)
