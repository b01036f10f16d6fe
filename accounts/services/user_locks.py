"""Row locks for changes to users and care teams. Call them inside a transaction."""

from uuid import UUID

from django.utils.translation import gettext as _

from accounts.errors import AccessEndedError
from accounts.models import Role, User


def lock_staff(actor: User | None) -> None:
    """Serialize changes to staff users and team memberships, then recheck `actor`.

    The admins' rows act as one mutex. `actor` is None for a management command.
    """
    admins = User.objects.filter(role=Role.ADMIN).order_by("pk")
    list(admins.select_for_update(no_key=True).values_list("pk"))
    if actor:
        lock_authenticated_user(actor)


def lock_user(user_id: UUID) -> User | None:
    """Lock and reload a user. Return None if they have been deleted."""
    return User.objects.select_for_update(no_key=True).filter(pk=user_id).first()


def lock_authenticated_user(user: User) -> None:
    """Lock `user`. Raise AccessEndedError if it is inactive, or its role or password changed."""
    unchanged_users = User.objects.filter(
        pk=user.pk, is_active=True, role=user.role, password=user.password
    )
    if not unchanged_users.select_for_update(no_key=True).values_list("pk"):
        raise AccessEndedError(_("Your login has just been changed, so nothing was saved."))
