"""Connect the app's signal receivers at startup."""

from importlib import import_module

from django.apps import AppConfig


class GaitConfig(AppConfig):
    name = "gait"

    def ready(self) -> None:
        from django_q.signals import post_spawn

        post_spawn.connect(_start_worker)
        import_module("gait.signals")


def _start_worker(**_kwargs: object) -> None:
    # django-q sends `post_spawn` in each forked worker. The import is local so that web processes
    # load no worker code.
    from gait.tasks.worker import start_worker

    start_worker()
