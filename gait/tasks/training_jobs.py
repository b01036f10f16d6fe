"""Train and compare the pending models, in a process separate from the analysis workers."""

import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from gait.models import TrainedModel
from gait.services.advisory_locks import acquire_training_lock

logger = logging.getLogger(__name__)

_MAX_ATTEMPTS = 3


def process_pending_models(configure_runtime: Callable[[], None] = lambda: None) -> None:
    """Process the pending models, oldest first, unless another process has the training lock.

    `configure_runtime` is called for each model before the training code is imported.
    """
    with acquire_training_lock() as is_acquired:
        while is_acquired and (model := TrainedModel.objects.filter_pending().last()):
            _process_model(model, configure_runtime)


def _process_model(model: TrainedModel, configure_runtime: Callable[[], None]) -> None:
    model.state = TrainedModel.State.WORKING
    # Count the attempt before it starts, because running out of memory kills the process.
    model.attempts += 1
    model.save(update_fields=["state", "attempts"])
    try:
        if model.attempts > _MAX_ATTEMPTS:
            raise ConflictError(
                _("It was cut short three times. The machine may be short of memory.")
            )
        configure_runtime()
        from gait.tasks.training import compare_with_active_model, train_model

        if not model.weights:
            train_model(model)
        compare_with_active_model(model)
    except InterfaceError, OperationalError:
        raise
    except ConflictError as error:
        model.problem = str(error)
    except Exception:
        logger.exception("Training or comparing model %s failed", model.pk)
        model.problem = _("Something went wrong on our side. The server's log has the fault.")
    model.refresh_from_db(fields=["weights"])
    model.state = TrainedModel.State.READY if model.weights else TrainedModel.State.FAILED
    model.save(update_fields=["state", "problem"])
