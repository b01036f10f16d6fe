"""The choices that override what the reader infers from a file."""

from enum import StrEnum

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Option(StrEnum):
    """Error codes, named after the command-line options."""

    COLUMN = "column"
    DATE_ORDER = "date-order"
    ENCODING = "encoding"
    HEIGHT_UNIT = "height-unit"
    SHEET = "sheet"


class Field(TextChoices):
    NAME = "name", _("Name")
    FIRST_NAME = "first_name", _("First name")
    MIDDLE_NAME = "middle_name", _("Middle name")
    LAST_NAME = "last_name", _("Last name")
    BIRTH_DATE = "birth_date", _("Date of birth")
    RECORD_NUMBER = "record_number", _("Record number")
    HEIGHT = "height", _("Height")
    HEIGHT_INCHES = "height_inches", _("Inches, added to feet")
    SEX = "sex", _("Sex")
    EMAIL = "email", _("Email address")
    DIAGNOSIS = "diagnosis", _("Diagnosis")
    AFFECTED_SIDE = "affected_side", _("Affected side")


NAME_FIELDS = (Field.NAME, Field.FIRST_NAME, Field.MIDDLE_NAME, Field.LAST_NAME)


class DateOrder(TextChoices):
    DAY_FIRST = "dmy", _("Day first: 31/12/1950")
    MONTH_FIRST = "mdy", _("Month first: 12/31/1950")
    YEAR_FIRST = "ymd", _("Year first: 1950-12-31")
    YEAR_DAY_MONTH = "ydm", _("Year, day, month: 1950-31-12")
    SERIAL = "serial", _("Spreadsheet day numbers: 18628")


class HeightUnit(TextChoices):
    CENTIMETERS = "cm", _("Centimetres: 168")
    METERS = "m", _("Metres: 1.68")
    MILLIMETERS = "mm", _("Millimetres: 1680")
    INCHES = "in", _("Inches: 66")
    FEET = "ft", _("Decimal feet: 5.5 is 5 ft 6 in")
    FEET_INCHES = "ft.in", _("Feet.inches: 5.6 is 5 ft 6 in")
