"""Non-Latin text in reports, read back from the PDF's own glyphs and their positions."""

import logging
import re
import unicodedata
from datetime import date

import pypdfium2
import pytest
from fontTools.subset import Subsetter
from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import Patient, Role, User
from gait.reports import fonts
from gait.reports.document import Report
from gait.reports.typesetting import REPLACEMENT_CHARACTER
from ml.classifier.model_card import PRETRAINED_MODEL_DIRECTORY, TYPICAL_SEI_FILE_NAME
from tests.support.text import extract_pdf_text

CHINESE = "王小明"
HINDI = "कमल"
HEBREW = "שלום"
ARABIC = "محمد"
URDU = "ٹیپہ"
PRIVATE_USE_CHARACTER = "\U000f0001"


def create_report(name="Ann Lee"):
    patient = Patient(name=name, record_number="789", birth_date=date(1950, 1, 1), sex="female")
    return Report("Gait assessment", patient, User(role=Role.CLINICIAN))


def render_in_every_position(text):
    """Return a PDF with `text` as the name, a paragraph, two cells, a caption and the footer."""
    report = create_report(text)
    report.write_paragraph(text)
    report.write_table([(text,), (text,)], (100,))
    report.write_figures(
        [(text, (PRETRAINED_MODEL_DIRECTORY / TYPICAL_SEI_FILE_NAME).read_bytes())], 4, 1
    )
    return report.to_bytes()


def read_visual_lines(content, page_index=0):
    """Return each line's glyphs from left to right, without spaces."""
    page = pypdfium2.PdfDocument(content)[page_index].get_textpage()
    glyphs = [
        (*page.get_charbox(index), character)
        for index in range(page.count_chars())
        if (character := page.get_text_range(index, 1)).strip() and character.isprintable()
    ]
    lines = []
    for left, bottom, _, top, character in sorted(glyphs, key=lambda glyph: -glyph[3]):
        if not lines or top < lines[-1][0]:
            lines.append((bottom, []))
        lines[-1][1].append((left, character))
    return ["".join(character for _, character in sorted(line)) for _, line in lines]


def count_visible_characters(text):
    return sum(
        not character.isspace() and unicodedata.category(character) not in ("Cc", "Cf")
        for character in text
    )


def get_font_names(content):
    return {name.decode() for name in re.findall(rb"/BaseFont /\w+\+(\w+)", content)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "visual_order"),
    [(CHINESE, CHINESE), (HINDI, HINDI), *((text, text[::-1]) for text in (HEBREW, ARABIC, URDU))],
    ids=["chinese", "hindi", "hebrew", "arabic", "urdu"],
)
def test_report_prints_script_in_every_position(text, visual_order):
    lines = read_visual_lines(render_in_every_position(text))
    assert lines.count(visual_order) == 5
    assert lines[-2].startswith(f"{visual_order}·789·Page1")


def test_report_joins_arabic_letters():
    """Initial, medial and final beh together are narrower than three isolated ones."""
    report = create_report()
    isolated_width = report.get_string_width("ببب")
    with report.use_shaping_for("ببب"):
        assert report.get_string_width("ببب") < 0.7 * isolated_width


def test_report_keeps_direction_across_page_break():
    report = create_report()
    report.set_y(-30)
    report.write_paragraph("\n".join([f"{HEBREW} 12"] * 4))
    report.write_paragraph("Signed.")
    assert read_visual_lines(report.to_bytes(), 1)[-4:-2] == [f"12{HEBREW[::-1]}", "Signed."]


def test_report_marks_missing_glyph_without_logging_it(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("fpdf"), "level", logging.WARNING)
    text = extract_pdf_text(render_in_every_position(f"A{PRIVATE_USE_CHARACTER}\x07B"))
    assert text.count(f"A{REPLACEMENT_CHARACTER}B") == 6
    assert "could not be printed" in text
    assert not caplog.records


@pytest.mark.slow
def test_report_falls_back_to_system_font(tmp_path, monkeypatch):
    font = TTFont(fonts.get_base_font_path(""))
    subsetter = Subsetter()
    subsetter.populate(text="A")
    subsetter.subset(font)
    table = type(font["cmap"].tables[0]).newSubtable(12)
    table.platformID = 3
    table.platEncID = 10
    table.language = 0
    table.cmap = {ord(PRIVATE_USE_CHARACTER): "A"}
    font["cmap"].tables = [table]
    font.save(tmp_path / "NotoSansTest-Regular.ttf")
    (tmp_path / "NotoSansBroken-Regular.ttf").write_text("not a font")
    (tmp_path / "NotoSansDangling-Regular.ttf").symlink_to(tmp_path / "absent")
    monkeypatch.setattr(fonts, "SYSTEM_FONT_DIRECTORIES", (tmp_path,))
    assert not create_report(PRIVATE_USE_CHARACTER).has_missing_glyphs


def test_report_latin_text_embeds_no_fallback_font():
    content = render_in_every_position("Zoë “Åström” ≥ 5°")
    assert get_font_names(content) == {"DejaVuSansBook", "DejaVuSansBold"}
    assert "could not be printed" not in extract_pdf_text(content)


@pytest.fixture(scope="module")
def shared_report():
    return create_report()


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(text=st.text(st.characters(max_codepoint=0x2100, exclude_categories=["Cs"]), max_size=30))
def test_prepare_text_drops_no_visible_character(shared_report, text):
    shared_report.write_paragraph(text, bold=True)
    shared_report.write_table([(text,), (text,)], (100,))
    expected_count = count_visible_characters(unicodedata.normalize("NFC", text))
    assert count_visible_characters(shared_report.prepare_text(text)) == expected_count
