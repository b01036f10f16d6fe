"""Extract text from emails and PDFs."""

import re

import pypdfium2


def extract_link(text):
    """Return the first URL in `text`."""
    return re.search(r"https?://\S+", text)[0]


def extract_pdf_text(content):
    return "\n".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)
    )
