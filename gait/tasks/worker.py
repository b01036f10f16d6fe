"""Initialize a django-q worker process after its fork."""

import gc
import os
import signal
from uuid import uuid4

from django.conf import settings
from django_q.conf import Conf

from gait.services.advisory_locks import acquire_advisory_lock
from gait.services.inspections import requeue_inspections
from gait.services.queue import requeue_unfinished_recordings
from gait.tasks.maintenance import schedule_maintenance
from ml.core.allocator import configure_allocator_for_frames

_STARTUP_TIMEOUT_S = 600


def start_worker() -> None:
    if Conf.CLUSTER_NAME == settings.BACKGROUND_CLUSTER:
        schedule_maintenance()
    else:
        _start_analysis_worker()


def _start_analysis_worker() -> None:
    configure_allocator_for_frames()
    # Give the analysis a lower CPU priority than web requests and mail.
    os.nice(10)
    requeue_unfinished_recordings()
    requeue_inspections()
    # Holding an advisory lock keeps the supervisor from treating a slow start as a stall.
    # SIGALRM terminates a start that hangs.
    signal.alarm(_STARTUP_TIMEOUT_S)
    with acquire_advisory_lock(uuid4()):
        # Imported here so that background workers load no network.
        from gait.tasks.analysis import get_decoder
        from ml.analysis import warm_up_networks

        get_decoder()
        warm_up_networks()
    signal.alarm(0)
    # Exclude TensorFlow's objects from later garbage collections.
    gc.freeze()
