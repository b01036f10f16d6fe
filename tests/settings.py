"""The real settings, isolated from any installation on this machine."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    is_portal_variable = name in ("DATABASE_URL", "EMAIL_URL") or name.startswith("GAIT_")
    if is_portal_variable and name != "GAIT_POSE_DIR":
        del os.environ[name]
os.environ["GAIT_HOME"] = tempfile.mkdtemp(prefix="gait-")
atexit.register(shutil.rmtree, os.environ["GAIT_HOME"], ignore_errors=True)

from portal.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
