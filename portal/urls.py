"""The root URL configuration and the admin site's settings."""

from allauth.account.decorators import secure_admin_login
from django.apps import apps
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from accounts.models.users import ADMINISTERED_APPS
from portal.views import check_health

# Admins sign in on the same page as everyone else, which limits the rate of attempts.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.password_change = RedirectView.as_view(pattern_name="account_change_password")  # type: ignore[assignment]
admin.site.site_header = admin.site.site_title = "Gait Portal"
admin.site.site_url = None
for model in filter(admin.site.is_registered, apps.get_models()):
    if model._meta.app_label not in ADMINISTERED_APPS:
        admin.site.unregister(model)

urlpatterns = [
    path("healthz", check_health, name="health"),
    path("admin/", admin.site.urls),
    path("api/", include("gait.api.urls")),
    path("", include("accounts.urls")),
    path("", include("gait.urls")),
]
