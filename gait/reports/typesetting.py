"""Text in any script on an fpdf2 page: shaping, bidirectional order and font fallback.

fpdf2 omits a character that its font lacks, and orders right-to-left text only while it shapes.
Shaping and fallback fonts are slow, so each is enabled only for the text that needs it.
"""

import gc
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from fpdf import FPDF, FontFace
from fpdf.bidi import auto_detect_base_direction
from fpdf.enums import TextDirection
from fpdf.fonts import TTFFont

from gait.reports.fonts import BASE_FAMILY, find_fallback_font, get_base_font_path

REPLACEMENT_CHARACTER = "\N{REPLACEMENT CHARACTER}"
_LEFT_TO_RIGHT_MARK = "\N{LEFT-TO-RIGHT MARK}"
_RIGHT_TO_LEFT_CLASSES = {"R", "AL", "AN"}
_LARGE_FONT_BYTES = 5 * 10**6
_KANA = re.compile("[\u3040-\u30ff]")
_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_LINE_BREAKS = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")


def join_fields(fields: Iterable[str]) -> str:
    """Join the non-empty `fields` into a left-to-right line, whatever their own directions."""
    return " · ".join(
        f"{_LEFT_TO_RIGHT_MARK}{field}{_LEFT_TO_RIGHT_MARK}"
        if any(map(_is_right_to_left, field))
        else field
        for field in fields
        if field
    )


class MultilingualPDF(FPDF):
    """A PDF that loads fallback fonts on demand, and records whether a glyph was missing."""

    def __init__(self) -> None:
        super().__init__()
        self.add_font(BASE_FAMILY, fname=get_base_font_path(""))
        self.add_font(BASE_FAMILY, "B", fname=get_base_font_path("B"))
        self.has_missing_glyphs = False
        self._base_fonts = [cast(TTFFont, font) for font in self.fonts.values()]
        self._fallback_families: dict[Path, str] = {}

    def write_paragraphs(self, text: str, line_height_mm: float) -> None:
        """Write `text` across the page. A right-to-left paragraph is aligned to the right."""
        text = self.prepare_text(text)
        for paragraph in text.split("\n") if self._needs_shaping(text) else [text]:
            with self.use_shaping_for(paragraph), self._use_primary_font_for(paragraph):
                is_rtl = self.text_shaping and (
                    auto_detect_base_direction(paragraph) == TextDirection.RTL
                )
                align = "R" if is_rtl else "L"
                self.multi_cell(
                    0, line_height_mm, paragraph, align=align, new_x="LMARGIN", new_y="NEXT"
                )

    def write_label(self, x_mm: float, baseline_mm: float, text: str) -> None:
        """Write one line of `text` at a position, and leave the cursor where it is."""
        text = self.prepare_text(text)
        if not self._needs_shaping(text):
            self.text(x_mm, baseline_mm, text)
            return
        # `FPDF.text` neither shapes nor falls back. A cell's baseline is 0.8 em below its top.
        cursor = (self.x, self.y)
        self.set_xy(x_mm - self.c_margin, baseline_mm - 0.8 * self.font_size)
        with self.use_shaping_for(text), self._use_primary_font_for(text):
            self.cell(text=text)
        self.set_xy(*cursor)

    def prepare_text(self, text: str) -> str:
        """Load the fonts that `text` needs, and return it with each missing glyph replaced."""
        if text.isascii() and text.isprintable():
            return text
        text = _LINE_BREAKS.sub("\n", unicodedata.normalize("NFC", text)).expandtabs(4)
        replacements = {
            ord(character): self._resolve_character(character)
            for character in dict.fromkeys(text)
            if not self._is_in_base_fonts(character)
        }
        return text.translate(replacements)

    def get_cell_style(self, text: str) -> FontFace | None:
        """Return the style of a table cell that holds the prepared `text`, if it needs one."""
        family = self._select_primary_family(text)
        return None if family == BASE_FAMILY else FontFace(family, emphasis="")

    @contextmanager
    def use_shaping_for(self, text: str) -> Iterator[None]:
        """Shape if `text` needs it. Contexts nest, as a page break writes the footer mid-text."""
        previous_shaping = self.text_shaping
        # The CJK font has regional glyph forms, and defaults to the Japanese ones.
        language = "ja" if _KANA.search(text) else "zh"
        self.set_text_shaping(self._needs_shaping(text), language=language)
        try:
            yield
        finally:
            self.text_shaping = previous_shaping

    @contextmanager
    def _use_primary_font_for(self, text: str) -> Iterator[None]:
        family = self._select_primary_family(text)
        if family == BASE_FAMILY:
            yield
            return
        style = self.font_style
        self.set_font(family)
        yield
        self.set_font(BASE_FAMILY, style)

    def _select_primary_family(self, text: str) -> str:
        """Return the fallback family if `text` has an Arabic letter that DejaVu lacks, as in Urdu.

        Letters join only within one font, so per-character fallback would break up their words.
        """
        if not self._fallback_families:
            return BASE_FAMILY
        for character in dict.fromkeys(text):
            if unicodedata.bidirectional(character) == "AL" and not self._is_in_base_fonts(
                character
            ):
                path = find_fallback_font(character)
                return self._fallback_families[path] if path else BASE_FAMILY
        return BASE_FAMILY

    def _resolve_character(self, character: str) -> str:
        """Return what to print for a `character` that a base font lacks, loading a font for it."""
        if unicodedata.category(character) in ("Cc", "Cf") or _VARIATION_SELECTORS.match(character):
            return ""
        is_in_one_style = any(ord(character) in font.cmap for font in self._base_fonts)
        path = find_fallback_font(character)
        if path is None and not is_in_one_style:
            self.has_missing_glyphs = True
            return REPLACEMENT_CHARACTER
        if path is not None and path not in self._fallback_families:
            if path.stat().st_size > _LARGE_FONT_BYTES:
                # A parsed CJK font takes tens of MB, and reference cycles retain earlier copies.
                gc.collect()
            self._fallback_families[path] = f"fallback{len(self._fallback_families)}"
            self.add_font(self._fallback_families[path], fname=path)
        # Without `exact_match`, bold text falls back to the regular weight.
        self.set_fallback_fonts([*self._fallback_families.values(), BASE_FAMILY], exact_match=False)
        return character

    def _is_in_base_fonts(self, character: str) -> bool:
        return character == "\n" or all(ord(character) in font.cmap for font in self._base_fonts)

    def _needs_shaping(self, text: str) -> bool:
        return not text.isascii() and any(
            _is_right_to_left(character)
            or unicodedata.category(character).startswith("M")
            or not self._is_in_base_fonts(character)
            for character in set(text)
        )


def _is_right_to_left(character: str) -> bool:
    return unicodedata.bidirectional(character) in _RIGHT_TO_LEFT_CLASSES
