"""The process that seeds the demo's recordings. `serve --demo` starts it."""

import django

django.setup()

from portal.demo.history import seed_recordings  # noqa: E402

seed_recordings()
