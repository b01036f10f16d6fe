"""Identify a binary spreadsheet, and bound the cost of parsing it before any XML is parsed."""

import io
import re
import zipfile
from itertools import pairwise

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MAX_PART_COUNT = 1000
_MAX_SHEET_COUNT = 100
_MAX_EXPANDED_BYTES = 40_000_000
# Worksheets compress by a factor of about 5 to 30. Small parts are exempt.
_MAX_COMPRESSION_RATIO = 100
_SMALL_PART_BYTES = 1_000_000
_MAX_TAG_COUNT = 2_500_000
# openpyxl streams rows and shared strings, and holds all XML between two of them in memory.
_MAX_UNSTREAMED_TAG_COUNT = 100_000
_STREAMED_END_TAG = re.compile(rb"</(?:\w+:)?(?:row|si)>")
_SHEET_TAG = re.compile(rb"<(?:\w+:)?sheet\s")
_UNUSED_PART = re.compile(r"xl/(media/|pivotCache/|printerSettings/|calcChain\.xml)")


def is_archive(data: bytes) -> bool:
    """Return whether `data` is a ZIP archive. Reject the other binary formats by name."""
    if data.startswith(_OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise ValidationError(
                _("This workbook is encrypted. Save a copy without a password, and import that.")
            )
        raise _create_format_error(".xls")
    if data.startswith(b"%PDF"):
        raise ValidationError(_("This is a PDF. Export the list as .xlsx or CSV."))
    return data.startswith(_ZIP_SIGNATURE)


def unpack_archive(data: bytes) -> bytes:
    """Return an uncompressed archive of the workbook's checked parts, for openpyxl to parse."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(output, "w") as unpacked:
        _check_format(archive.namelist())
        parts = [part for part in archive.infolist() if not _UNUSED_PART.match(part.filename)]
        if (
            len(parts) > _MAX_PART_COUNT
            or sum(part.file_size for part in parts) > _MAX_EXPANDED_BYTES
            or any(map(_is_overcompressed, parts))
        ):
            raise create_size_error()
        tag_count = 0
        for part in parts:
            # zipfile bounds the output of only these two methods.
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile(f"unsupported compress_type {part.compress_type}")
            with archive.open(part) as stream:
                # Without a size, zipfile inflates up to 1 GB before it truncates to `file_size`.
                content = stream.read(part.file_size)
            tag_count += content.count(b"<")
            if tag_count > _MAX_TAG_COUNT or _is_too_complex(content):
                raise create_size_error()
            unpacked.writestr(part.filename, content)
    return output.getvalue()


def _check_format(part_names: list[str]) -> None:
    if "content.xml" in part_names:
        raise _create_format_error(".ods")
    if "xl/workbook.bin" in part_names:
        raise _create_format_error(".xlsb")
    if any(name.endswith(".iwa") for name in part_names):
        raise _create_format_error(".numbers")
    if not any(name.startswith("xl/") for name in part_names):
        raise ValidationError(
            _("This archive or document is not a workbook. Choose an .xlsx or CSV file.")
        )


def _is_overcompressed(part: zipfile.ZipInfo) -> bool:
    return part.file_size > max(_SMALL_PART_BYTES, _MAX_COMPRESSION_RATIO * part.compress_size)


def _is_too_complex(content: bytes) -> bool:
    offsets = [0, *(match.end() for match in _STREAMED_END_TAG.finditer(content)), len(content)]
    return len(_SHEET_TAG.findall(content)) > _MAX_SHEET_COUNT or any(
        content.count(b"<", start, end) > _MAX_UNSTREAMED_TAG_COUNT
        for start, end in pairwise(offsets)
    )


def _create_format_error(extension: str) -> ValidationError:
    return ValidationError(
        _("Files in the %s format cannot be read. Save it as .xlsx or as CSV UTF-8.") % extension
    )


def create_size_error() -> ValidationError:
    return ValidationError(
        _("This workbook is too large once unpacked. Copy the list to a new one, or to a CSV file.")
    )
