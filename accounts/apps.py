"""The Django app configuration."""

from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        """Connect the signal receivers."""
        import_module("accounts.signals.receivers")
