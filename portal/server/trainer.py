"""The process that fine-tunes clinic models. The supervisor starts it while one is pending."""

import os
from functools import cache

import django

from ml.training.process_pool import configure_tensorflow

# Train on one core, at the lowest priority, so that analyses go first.
os.nice(19)
django.setup()

from gait.tasks.training_jobs import process_pending_models  # noqa: E402

process_pending_models(cache(configure_tensorflow))
