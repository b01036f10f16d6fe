"""Make the audit trail append-only with a trigger."""

from django.db import migrations

_CREATE_TRIGGER = """
CREATE FUNCTION accounts_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = 'The audit trail is only ever added to.';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON accounts_auditevent
    FOR EACH STATEMENT EXECUTE FUNCTION accounts_append_only();
"""


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_privacy")]

    operations = [migrations.RunSQL([_CREATE_TRIGGER], "DROP FUNCTION accounts_append_only CASCADE")]
