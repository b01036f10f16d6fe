"""Run background tasks synchronously."""

from django.conf import settings
from django.utils.module_loading import import_string
from django_q.brokers import get_broker
from django_q.signing import SignedPackage


def run_queued_tasks():
    """Run every available task inside the test's transaction, in the order of the real broker.

    Mail and maintenance go first, because their cluster does not wait for analyses.
    """
    background = get_broker(settings.BACKGROUND_CLUSTER)
    analysis = get_broker()
    while leased_tasks := background.lease_tasks() or analysis.lease_tasks():
        for task_id, payload in leased_tasks:
            task = SignedPackage.loads(payload)
            try:
                import_string(task["func"])(*task["args"], **task["kwargs"])
            finally:
                analysis.acknowledge(task_id)
