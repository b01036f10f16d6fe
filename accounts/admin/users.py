"""The admin page for users."""

from collections.abc import Collection
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.admin.base import StaffLockingAdmin
from accounts.admin.forms import StaffForm
from accounts.models import User
from accounts.permissions import HOUSEHOLD_ROLES, require_user
from accounts.services.users import (
    deactivate_users,
    delete_users,
    invite_user,
    reset_second_factor,
    sign_out_users,
    update_user,
)

_MAX_LISTED_EMAILS = 5


@admin.register(User)
class UserAdmin(StaffLockingAdmin):
    form = StaffForm
    list_display = ("email", "name", "role", "is_active", "last_login")
    list_filter = ("role", "is_active")
    search_fields = ("email", "name")
    ordering = ("email",)
    actions = (
        "resend_invitations",
        "sign_out_selected",
        "reset_second_factors",
        "deactivate_selected",
    )

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> tuple[str, ...]:
        return (*StaffForm.Meta.fields, *(("is_active",) if obj else ()), "snapshot")

    def get_form(
        self, request: HttpRequest, obj: User | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        if obj is None:
            help_text = _("They get a mail with a link to set their password.")
        elif obj == request.user:
            help_text = _(
                "You will sign in with this address, and your present password and codes."
            )
        elif obj.role in HOUSEHOLD_ROLES:
            help_text = _("Only a clinician can change a patient's or carer's address.")
        else:
            help_text = _(
                "A different address ends the password and second factor, and gets an invitation. "
                "A clinician's care teams must then approve them again."
            )
        return super().get_form(request, obj, change, help_texts={"email": help_text}, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> tuple[str, ...]:
        # Changing a patient's or carer's email would give its owner access to the patient's data.
        if obj and obj.role in HOUSEHOLD_ROLES:
            return ("role", "email")
        # Admins cannot demote or deactivate themselves, so one always remains.
        return ("role", "is_active") if obj == request.user else ()

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Store a posted search in the session, to keep patients' addresses out of URLs."""
        if "search" in request.POST:
            request.session["login_search"] = request.POST["search"][:200]
            return redirect(request.path + "?q=kept" * bool(request.POST["search"]))
        return super().changelist_view(request, *args, **kwargs)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> Any:
        stored_search_term = search_term and request.session.get("login_search", "")
        return super().get_search_results(request, queryset, stored_search_term)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.set_unusable_password()
            obj.save()
            invite_user(user=obj)
            return
        actor = require_user(request)
        user = update_user(user_id=obj.pk, changes=form.changes, actor=actor)
        if "email" in form.changes and user == actor:
            messages.warning(request, _("From now on, sign in as %s.") % user.email)
        elif "email" in form.changes and not user.is_active:
            messages.warning(request, _("No invitation was sent: this login is deactivated."))
        self.warn_about_pending_members(request, user.membership_requests.all())

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self.delete_queryset(request, User.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        delete_users(users=queryset, actor=require_user(request))

    @admin.action(description=_("Mail a link to set a password"))
    def resend_invitations(self, request: HttpRequest, users: QuerySet[User]) -> None:
        invited_users = [user for user in users if invite_user(user=user)]
        self.record_audit_events(request, invited_users, "invited again")
        _add_user_list_message(
            request, messages.SUCCESS, _("A link is on its way to: %s"), invited_users
        )
        skipped_users = set(users) - set(invited_users)
        _add_user_list_message(
            request, messages.WARNING, _("Deactivated, so not invited: %s"), skipped_users
        )

    @admin.action(description=_("End their sessions and tokens"))
    def sign_out_selected(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self.record_audit_events(request, users, "signed out")
        sign_out_users(users=users)
        _add_user_list_message(request, messages.SUCCESS, _("Signed out: %s"), users)

    @admin.action(description=_("Reset the second factor (check who is asking first)"))
    def reset_second_factors(self, request: HttpRequest, users: QuerySet[User]) -> None:
        reset_users = reset_second_factor(users=users, actor=require_user(request))
        self.record_audit_events(request, reset_users, "second factor reset")
        _add_user_list_message(
            request, messages.SUCCESS, _("Second factor reset for: %s"), reset_users
        )
        skipped_users = set(users) - set(reset_users)
        _add_user_list_message(
            request, messages.WARNING, _("No second factor to reset for: %s"), skipped_users
        )

    @admin.action(description=_("Deactivate"))
    def deactivate_selected(self, request: HttpRequest, users: QuerySet[User]) -> None:
        actor = require_user(request)
        selected_users = set(users)
        deactivated_users = deactivate_users(users=users, actor=actor)
        self.record_audit_events(request, deactivated_users, "deactivated")
        _add_user_list_message(
            request, messages.SUCCESS, _("Signed out and deactivated: %s"), deactivated_users
        )
        skipped_users = selected_users - {actor, *deactivated_users}
        _add_user_list_message(
            request, messages.WARNING, _("Already deactivated: %s"), skipped_users
        )
        if actor in selected_users:
            messages.warning(request, _("You are still active: only another admin can do that."))


def _add_user_list_message(
    request: HttpRequest, level: int, message: StrOrPromise, users: Collection[User]
) -> None:
    """Show `message` with the addresses of `users`, or nothing if there are none."""
    emails = sorted(user.email for user in users)
    if len(emails) > _MAX_LISTED_EMAILS:
        emails[_MAX_LISTED_EMAILS:] = [_("%d more") % (len(emails) - _MAX_LISTED_EMAILS)]
    if emails:
        messages.add_message(request, level, str(message) % ", ".join(emails))
