"""Approve a pending care team member as the operator, without the recovery delay."""

from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from accounts.errors import ConflictError
from accounts.models import AuditAction, AuditEvent, MembershipRequest, UserManager
from accounts.services.teams import recover_team


class Command(BaseCommand):
    help = "Admit a pending member to a care team whose clinicians cannot approve them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument(
            "--team", help="team name; required if the clinician is pending in several"
        )

    @transaction.atomic
    def handle(self, *args: Any, email: str, team: str | None, **options: Any) -> None:
        email = UserManager.normalize_email(email)
        requests = MembershipRequest.objects.filter(clinician__email=email)
        if team:
            requests = requests.filter(team__name=team)
        if not requests:
            raise CommandError(
                f"No pending request matches {email!r}. An admin must add one first."
            )
        if not team and len(requests) > 1:
            team_names = ", ".join(repr(request.team.name) for request in requests)
            raise CommandError(f"{email!r} is pending in several teams. Pass --team: {team_names}")
        for request in requests:
            try:
                recover_team(request_id=request.pk, actor=None)
            except ConflictError as error:
                raise CommandError(str(error)) from error
            description = f"approve_team_member: {email}"[:100]
            AuditEvent.objects.create(
                action=AuditAction.CHANGE, what=description, about=request.team_id
            )
            self.stdout.write(f"{email} has joined {request.team}.")
