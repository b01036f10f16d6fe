"""Reset second factors as the operator."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from accounts.authentication.seed_encryption import has_undecryptable_seed
from accounts.models import AuditAction, AuditEvent, User, UserManager
from accounts.services.users import reset_second_factor


class Command(BaseCommand):
    help = "Reset one user's second factor, or all those encrypted with another secret key."

    def add_arguments(self, parser: CommandParser) -> None:
        target = parser.add_mutually_exclusive_group(required=True)
        target.add_argument("email", nargs="?")
        target.add_argument(
            "--undecryptable", action="store_true", help="after the secret key was lost or replaced"
        )

    @transaction.atomic
    def handle(self, *args: Any, email: str | None, undecryptable: bool, **options: Any) -> None:
        if undecryptable:
            rows = Authenticator.objects.values_list("user", "data")
            user_ids = [user_id for user_id, data in rows if has_undecryptable_seed(data)]
            users = User.objects.filter(pk__in=user_ids)
        elif not (users := User.objects.filter(email=UserManager.normalize_email(email))):
            raise CommandError(f"No user has the address {email!r}.")
        reset_users = reset_second_factor(users=users)
        for user in reset_users:
            AuditEvent.objects.create(
                action=AuditAction.CHANGE, what="reset_second_factor", about=user.pk
            )
        self.stdout.write(
            f"Second factors reset: {len(reset_users)}. Staff set up a new one at sign-in."
        )
