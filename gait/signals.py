"""Connect the signals of `accounts` to the services that handle them."""

from accounts.signals.definitions import access_ended, birth_date_changed
from gait.services.corrections import handle_birth_date_change
from gait.services.sharing import revoke_reports_by_address

access_ended.connect(revoke_reports_by_address)
birth_date_changed.connect(handle_birth_date_change)
