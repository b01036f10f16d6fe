"""Users and their roles."""

import uuid
from datetime import tzinfo
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

# Other apps' admin pages would escalate privileges: a django-q schedule can run any function.
ADMINISTERED_APPS = ("accounts", "gait")


class Role(models.TextChoices):
    ADMIN = "admin", _("Admin")
    CLINICIAN = "clinician", _("Clinician")
    PATIENT = "patient", _("Patient")
    CARER = "carer", _("Carer")


class AlertFrequency(models.TextChoices):
    AT_ONCE = "at_once", _("At once")
    DAILY = "daily", _("In one mail each morning")
    NEVER = "never", _("Never")


class UserManager(BaseUserManager["User"]):
    @classmethod
    def normalize_email(cls, email: str | None) -> str:
        return (email or "").strip().lower()

    def get_by_natural_key(self, email: str | None) -> User:
        return self.get(email=self.normalize_email(email))

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> User:
        user = self.model(email=self.normalize_email(email), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> User:
        return self.create_user(email, password, role=Role.ADMIN, **fields)


class User(AbstractBaseUser):
    """An account. `role` alone determines its permissions: there is no superuser."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    email = models.EmailField(_("email address"), unique=True)
    name = models.CharField(_("name"), max_length=200, blank=True)
    role = models.CharField(_("role"), max_length=16, choices=Role, default=Role.CLINICIAN)
    is_active = models.BooleanField(_("active"), default=True)
    password_links_revoked_at = models.DateTimeField(null=True, editable=False)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    mail_results = models.BooleanField(_("Mail me when a result is ready"), default=True)
    mail_reminders = models.BooleanField(_("Mail me when a walk is due"), default=True)
    mail_alerts = models.CharField(
        _("Mail me when a patient needs attention"),
        max_length=16,
        choices=AlertFrequency,
        default=AlertFrequency.AT_ONCE,
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    def __str__(self) -> str:
        return self.name or self.email

    def clean(self) -> None:
        self.email = UserManager.normalize_email(self.email)

    @property
    def is_clinician(self) -> bool:
        return self.role == Role.CLINICIAN

    @property
    def is_staff(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def effective_time_zone(self) -> tzinfo:
        """The user's time zone, or the clinic's if they have none."""
        return ZoneInfo(self.time_zone) if self.time_zone else timezone.get_default_timezone()

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_staff and app_label in ADMINISTERED_APPS

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.has_module_perms(perm.partition(".")[0])
