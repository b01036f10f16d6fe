"""Revoke the password links of deactivated users, and those that predate a restore.

`gait-portal restore` cannot set `password_links_revoked_at` in a 0.4.0 dump, which lacks the
column, so its time is read from the audit trail.
"""

from django.db import migrations

REVOKE_LINKS = """
UPDATE accounts_user SET password_links_revoked_at = CASE
    WHEN is_active THEN (
        SELECT max(at) FROM accounts_auditevent
        WHERE what = 'restore' AND at > now() - interval '3 days'
    )
    ELSE now()
END
"""


class Migration(migrations.Migration):
    dependencies = [("accounts", "0009_encrypt_seeds")]
    operations = [migrations.RunSQL(REVOKE_LINKS, migrations.RunSQL.noop)]
