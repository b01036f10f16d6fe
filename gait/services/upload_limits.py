"""Limit the number of uploads per user and hour."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from gait.models import Recording, Upload

_MAX_UPLOADS_PER_HOUR = 20
# A clinician may import years of videos in one session.
_MAX_CLINICIAN_UPLOADS_PER_HOUR = 1000


class UploadRateLimitError(Exception):
    """A user has reached the hourly upload limit."""


def check_upload_rate(user: User) -> None:
    """Raise `UploadRateLimitError` if `user` has reached the hourly limit.

    Unfinished uploads count too, because their parts use storage.
    """
    window_start = timezone.now() - timedelta(hours=1)
    finished_count = Recording.objects.filter(
        uploaded_by=user, uploaded_at__gt=window_start
    ).count()
    unfinished_count = Upload.objects.filter(
        user=user, recording=None, touched_at__gt=window_start
    ).count()
    max_count = _MAX_CLINICIAN_UPLOADS_PER_HOUR if user.is_clinician else _MAX_UPLOADS_PER_HOUR
    if finished_count + unfinished_count >= max_count:
        raise UploadRateLimitError(
            _("That is too many videos in one hour. Keep this one and send it later.")
        )
