"""The page layout, text styles, tables and figures that the PDF reports share."""

from collections.abc import Sequence
from datetime import date, datetime
from io import BytesIO
from itertools import batched

from django.conf import settings
from django.utils import formats, timezone
from django.utils.translation import gettext as _
from fpdf import FontFace

from accounts.models import Patient, User
from gait.reports.fonts import BASE_FAMILY
from gait.reports.typesetting import REPLACEMENT_CHARACTER, MultilingualPDF, join_fields

_TEXT_COLOR = (28, 43, 48)
_MUTED_COLOR = (82, 100, 106)
_ACCENT_COLOR = (11, 102, 112)
_BORDER_COLOR = (217, 226, 227)
_BODY_SIZE_PT = 9.5
_CAPTION_SIZE_PT = 8
_LINE_HEIGHT_MM = 4.8


def format_date(value: date | datetime) -> str:
    """Format `value` as "1 May 2015". A datetime is first converted to the current time zone."""
    local_date = timezone.localdate(value) if isinstance(value, datetime) else value
    return formats.date_format(local_date, "j M Y")


class Report(MultilingualPDF):
    """A PDF that starts with the clinic's name, `title` and the patient's details."""

    def __init__(self, title: str, patient: Patient, reader: User) -> None:
        super().__init__()
        self._patient = patient
        # Otherwise fpdf2 would replace "{nb}" in user-supplied text with the page count.
        self.alias_nb_pages("")
        self.set_title(title)
        self.set_lang(settings.LANGUAGE_CODE)
        self.set_margins(18, 16)
        self.set_auto_page_break(True, 22)
        self.set_draw_color(*_BORDER_COLOR)
        self.add_page()
        self._write_text(settings.CLINIC_NAME, _BODY_SIZE_PT, _ACCENT_COLOR, bold=True)
        self._write_text(title, 18, _TEXT_COLOR, bold=True, line_height_mm=10)
        self._write_patient_details(patient, reader)

    def footer(self) -> None:
        """Write the page footer. fpdf2 calls this at the end of each page."""
        self.set_y(-17)
        patient_fields = [self._patient.name[:50], self._patient.record_number[:30]]
        page_text = _("Page %(page)d, made on %(day)s") % {
            "page": self.page,
            "day": format_date(timezone.now()),
        }
        notice = _("Measured from phone video. Decision support, not a certified medical device.")
        for line in (join_fields([*patient_fields, page_text]), notice):
            self._write_text(line, 7, _MUTED_COLOR, line_height_mm=3.5)

    def write_heading(self, text: str, min_space_mm: float = 25) -> None:
        """Write a heading, on a new page if less than `min_space_mm` remains on this one."""
        self.ensure_space(min_space_mm)
        self.ln(4)
        self._write_text(text, 11.5, _ACCENT_COLOR, bold=True, line_height_mm=7)

    def write_paragraph(self, text: object, *, bold: bool = False) -> None:
        self._write_text(str(text), _BODY_SIZE_PT, _TEXT_COLOR, bold=bold)

    def write_caption(self, text: object) -> None:
        self.ln(1)
        self._write_text(str(text), _CAPTION_SIZE_PT, _MUTED_COLOR, line_height_mm=4)

    def write_table(self, rows: Sequence[Sequence[object]], column_widths: Sequence[float]) -> None:
        """Write a table whose header is the first of `rows`."""
        self.set_font(BASE_FAMILY, size=8.5)
        self.set_text_color(*_TEXT_COLOR)
        cells = [[self.prepare_text(str(cell)) for cell in row] for row in rows]
        with (
            self.use_shaping_for("".join(map("".join, cells))),
            self.table(
                col_widths=column_widths,
                borders_layout="HORIZONTAL_LINES",
                line_height=5,
                text_align="LEFT",
                headings_style=FontFace(emphasis="B"),
            ) as table,
        ):
            for row_cells in cells:
                table_row = table.row()
                for text in row_cells:
                    table_row.cell(text, style=self.get_cell_style(text))

    def write_figures(
        self, figures: Sequence[tuple[str, str | bytes]], column_count: int, height_ratio: float
    ) -> None:
        """Write a grid of `figures`, each a caption with SVG text or an image's bytes.

        `height_ratio` is a figure's height divided by its width.
        """
        column_width_mm = self.epw / column_count
        image_width_mm = column_width_mm - 4
        for row in batched(figures, column_count, strict=False):
            self.ensure_space(column_width_mm * height_ratio + 8)
            top_mm = self.y + 2
            for column_index, (caption, image) in enumerate(row):
                left_mm = self.l_margin + column_index * column_width_mm + 1
                self.set_font(BASE_FAMILY, "B", _CAPTION_SIZE_PT)
                self.set_text_color(*_TEXT_COLOR)
                self.write_label(left_mm, top_mm + 2, caption)
                content = image.strip().encode() if isinstance(image, str) else image
                self.image(BytesIO(content), left_mm, top_mm + 4, image_width_mm, alt_text=caption)
            self.set_y(top_mm + 5 + image_width_mm * height_ratio)

    def ensure_space(self, height_mm: float) -> None:
        """Start a new page if less than `height_mm` remains on this one."""
        if self.will_page_break(height_mm):
            self.add_page()

    def to_bytes(self) -> bytes:
        """Return the finished PDF, which ends with a note if any glyph was missing."""
        if self.has_missing_glyphs:
            note = _(
                "%s marks a character that could not be printed. The portal has the full text."
            )
            self.write_caption(note % REPLACEMENT_CHARACTER)
        return bytes(self.output())

    def _write_patient_details(self, patient: Patient, reader: User) -> None:
        self._write_text(join_fields([patient.name]), 12, _TEXT_COLOR, bold=True, line_height_mm=6)
        details = [
            _("Record %s") % patient.record_number,
            _("born %s") % format_date(patient.birth_date),
            patient.get_sex_display(),
        ]
        self.write_paragraph(join_fields(details))
        if reader.is_clinician and (patient.diagnosis or patient.affected_side):
            side_text = ""
            if patient.affected_side:
                side_text = _("affected side: %s") % patient.get_affected_side_display().lower()
            self.write_paragraph(join_fields([patient.diagnosis, side_text]))
        if patient.is_synthetic:
            self.write_paragraph(_("A synthetic patient, with drawn videos."), bold=True)

    def _write_text(
        self,
        text: str,
        size_pt: float,
        color: tuple[int, int, int],
        *,
        bold: bool = False,
        line_height_mm: float = _LINE_HEIGHT_MM,
    ) -> None:
        self.set_font(BASE_FAMILY, "B" if bold else "", size_pt)
        self.set_text_color(*color)
        self.write_paragraphs(text, line_height_mm)
