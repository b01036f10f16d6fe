"""The signals that this app sends."""

from django.dispatch import Signal

# Sent for each `Patient` read from the database. Argument: `instance`.
patient_loaded = Signal()

# These notify `gait`, which `accounts` cannot import. They are sent inside the write's transaction.

# Arguments: `address`, and `patient`, which is omitted when access to every patient has ended.
access_ended = Signal()
# Argument: `patient`, locked and saved.
birth_date_changed = Signal()
