"""The font files that reports use, and which of them has a glyph for a character."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import uharfbuzz  # type: ignore[import-untyped]

BASE_FAMILY = "DejaVu"
"""Covers Latin, Greek, Cyrillic, Armenian, Georgian, Hebrew and most of Arabic."""
SYSTEM_FONT_DIRECTORIES = (Path("/usr/share/fonts"), Path("/usr/local/share/fonts"))

# By distribution. The CJK font covers Chinese and Korean as well as Japanese.
_PACKAGED_FALLBACK_FONTS = {
    "fontpkg-noto-sans-arabic": "fontpkg_noto_sans_arabic/files/NotoSansArabic[wdth,wght].ttf",
    "fontpkg-noto-sans-devanagari": (
        "fontpkg_noto_sans_devanagari/files/NotoSansDevanagari[wdth,wght].ttf"
    ),
    "noto-cjk-sans-jp-regular": "noto_cjk_sans_jp_regular/NotoSansCJKjp-Regular.otf",
}


@cache
def get_base_font_path(style: str) -> Path:
    """Return the file of `BASE_FAMILY` for the fpdf2 style "" or "B". Matplotlib ships both."""
    name = "DejaVuSans-Bold.ttf" if style else "DejaVuSans.ttf"
    return _locate_file("matplotlib", f"matplotlib/mpl-data/fonts/ttf/{name}")


def find_fallback_font(character: str) -> Path | None:
    """Return the first packaged font, or else system Noto Sans font, that has `character`."""
    for path in _list_fallback_fonts(SYSTEM_FONT_DIRECTORIES):
        if _open_font(path).get_nominal_glyph(ord(character)):
            return path
    return None


@cache
def _list_fallback_fonts(system_directories: tuple[Path, ...]) -> list[Path]:
    paths = [_locate_file(name, path) for name, path in _PACKAGED_FALLBACK_FONTS.items()]
    for directory in system_directories:
        paths += sorted(directory.rglob("NotoSans*-Regular.[ot]tf"))
    return paths


@cache
def _open_font(path: Path) -> uharfbuzz.Font:
    """Memory-map `path`, so that a glyph lookup reads only its character map."""
    try:
        blob = uharfbuzz.Blob.from_file_path(path)
    except uharfbuzz.HarfBuzzError:
        # An unreadable font counts as one without glyphs.
        blob = uharfbuzz.Blob(b"")
    return uharfbuzz.Font(uharfbuzz.Face(blob))


def _locate_file(distribution_name: str, relative_path: str) -> Path:
    return Path(str(distribution(distribution_name).locate_file(relative_path)))
