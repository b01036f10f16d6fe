"""The WSGI application, with the allocator and garbage collector tuned for a web process."""

import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from ml.core.allocator import use_single_arena

use_single_arena()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
application = get_wsgi_application()

# Import every view now, and exclude those objects from garbage collection: a scan took 100 ms.
reverse("gait:home")
gc.freeze()
# Collect rarely but fully, so that no request pays for the garbage of dozens of others,
# and no garbage stays in an old generation.
gc.set_threshold(20_000, 0, 5)
