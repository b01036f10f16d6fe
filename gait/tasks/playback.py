"""Encode the MP4 copy of a recording that browsers play. Only analysis workers import this."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.files.base import File
from django.core.files.temp import NamedTemporaryFile
from django.db import transaction

from gait.models import Recording
from ml.core.errors import InputRejectedError
from ml.video.decode import Frame
from ml.video.encode import tee_to_mp4


def tee_to_playback_file(recording: Recording, frames: Iterable[Frame]) -> Iterator[Frame]:
    """Yield `frames` while encoding them, and then store the result as `recording.playback`.

    Encoding precedes the analysis, so a rejected recording is playable too. If `frames` raises
    `InputRejectedError` midway, the frames up to that point are stored before it is re-raised.
    """
    previous_key = recording.playback.name
    deferred_errors: list[InputRejectedError] = []

    def read_until_rejected() -> Iterator[Frame]:
        frame = None
        try:
            for frame in frames:
                yield frame
        except InputRejectedError as error:
            if frame is None:
                raise
            deferred_errors.append(error)

    with NamedTemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
        yield from tee_to_mp4(read_until_rejected(), Path(file.name))
        recording.playback.save("playback.mp4", File(file), save=False)
    recording.save(update_fields=["playback"])
    if previous_key and previous_key != recording.playback.name:
        transaction.on_commit(partial(recording.playback.storage.delete, previous_key))
    if deferred_errors:
        raise deferred_errors[0]
