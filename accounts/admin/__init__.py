"""The admin site. `Patient` is deliberately not registered: admins cannot read clinical data."""

from accounts.admin import audit, mail, privacy, teams, users

__all__ = ["audit", "mail", "privacy", "teams", "users"]
