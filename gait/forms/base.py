"""The captions of a form that fills a page."""

from typing import ClassVar

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class PageFormMixin:
    """Declares the texts that `gait/form_page.html` renders around the form's fields."""

    title: ClassVar[StrOrPromise]
    intro: ClassVar[StrOrPromise] = ""
    submit_label: ClassVar[StrOrPromise] = _("Save")
