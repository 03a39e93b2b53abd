import struct
import zlib

import numpy as np
import pytest
from brute import ROOT
from PIL import Image

import ktsat

FILES = ROOT / "tests/files"
BOARD = ktsat.parse("..###.\n.#####\n######\n####.#\n.###..\n").board
CELLS = BOARD.cells


def painted(square, hole, dtype=np.uint8):
    return np.array([hole, square], dtype)[CELLS.astype(int)]


@pytest.mark.parametrize(
    "colour", [(76, 175, 80, 255), (255, 255, 255, 255), (0, 0, 0, 255), (255, 0, 0, 90)]
)
def test_a_shape_on_a_clear_ground(colour, tmp_path):
    Image.fromarray(painted(colour, (0, 0, 0, 0))).save(tmp_path / "a.png")
    assert ktsat.read(tmp_path / "a.png").board == BOARD
    assert ktsat.read(FILES / "board_green_on_clear.png").board == BOARD


def test_a_shape_of_two_colours_and_a_drawing_on_paper(tmp_path):
    pixels = painted((0, 0, 90, 255), (0, 0, 0, 0))
    pixels[2] = (255, 220, 0, 255)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert ktsat.read(tmp_path / "a.png").board == BOARD
    pixels = painted((0, 0, 0, 255), (255, 255, 255, 255))
    pixels[0, 0] = 0
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert ktsat.read(tmp_path / "a.png").board == BOARD


@pytest.mark.parametrize(
    ("square", "hole", "dtype"),
    [
        (0, 1, np.float32),
        (0.1, 200, np.float32),
        (0, np.nan, np.float32),
        (0, 255, np.int32),
        (0, 2**31 - 1, np.int32),
        (-5, 5, np.int32),
        (0, 4095, np.uint16),
        (0, 1, np.uint8),
    ],
)
def test_deep_tiffs(square, hole, dtype, tmp_path):
    Image.fromarray(painted(square, hole, dtype)).save(tmp_path / "a.tif")
    assert ktsat.read(tmp_path / "a.tif").board == BOARD


def test_an_unsigned_tiff(tmp_path):
    Image.fromarray(painted(0, -1, np.int32)).save(tmp_path / "a.tif")
    signed, unsigned = (struct.pack("<HHIH", 339, 3, 1, kind) for kind in (2, 1))
    (tmp_path / "a.tif").write_bytes((tmp_path / "a.tif").read_bytes().replace(signed, unsigned))
    assert ktsat.read(tmp_path / "a.tif").board == BOARD


@pytest.mark.parametrize(
    ("kind", "square", "hole"),
    [(0, [0], [300]), (0, [60000], [0]), (2, [0, 0, 0], [300, 700, 900]), (4, [0, 65535], [0, 0])],
)
def test_16_bit_pngs_with_transparency(kind, square, hole, tmp_path):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    chunks = [chunk(b"IHDR", struct.pack(">IIBBBBB", 6, 5, 16, kind, 0, 0, 0))]
    if kind != 4:
        chunks.append(chunk(b"tRNS", np.array(hole, ">u2").tobytes()))
    rows = b"".join(b"\0" + row.tobytes() for row in painted(square, hole, ">u2"))
    chunks += [chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")]
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
    assert ktsat.read(tmp_path / "a.png").board == BOARD


@pytest.mark.parametrize("suffix", ["bmp", "gif", "jpg", "webp", "tif", "pgm"])
def test_no_picture_is_taken_for_text(suffix, tmp_path):
    Image.fromarray(painted(0, 255)).resize((600, 500), Image.Resampling.NEAREST).save(
        tmp_path / f"a.{suffix}"
    )
    assert ktsat.read(tmp_path / f"a.{suffix}", size=6).board == BOARD


@pytest.mark.parametrize("pixels", [(18, 15), (240, 200), (250, 208), (1000, 833)])
def test_an_enlarged_drawing_suggests_its_size(pixels, tmp_path):
    Image.fromarray(painted(0, 255)).resize(pixels, Image.Resampling.NEAREST).save(tmp_path / "a.png")
    assert "`size='5x6'`" in ktsat.read(tmp_path / "a.png").reading


def test_a_disc_is_not_enlarged(tmp_path):
    Image.fromarray(np.hypot(*np.ogrid[-50:50, -50:50]) > 40).save(tmp_path / "a.png")
    assert "`size" not in ktsat.read(tmp_path / "a.png").reading


@pytest.mark.parametrize("size", ["5x6", "5x", "x6", "6", 6, (5, 6)])
def test_one_side_is_enough(size):
    assert ktsat.read(FILES / "board_enlarged.png", size=size).board == BOARD


@pytest.mark.parametrize("size", ["x", "0x", "-3", "2.5", "999999x"])
def test_bad_sizes(size):
    with pytest.raises(ktsat.InputError, match=r"size|limit"):
        ktsat.read(FILES / "board_enlarged.png", size=size)


@pytest.mark.parametrize("size", ["5x6", None])
def test_a_chequered_screenshot_is_refused(size):
    with pytest.raises(ktsat.InputError, match="chequered picture is no mask"):
        ktsat.read(FILES / "chequered_screenshot.png", size=size)


def test_chequers_are_a_board_for_a_piece_that_keeps_its_colour():
    assert len(ktsat.read(FILES / "chequered_screenshot.png", size="5x6", piece="1,1").board) == 10
