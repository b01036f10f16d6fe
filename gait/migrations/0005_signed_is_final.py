from django.db import migrations

_CREATE_TRIGGERS_SQL = """
CREATE FUNCTION gait_keep_signed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'gait_review' OR EXISTS (SELECT FROM gait_review WHERE assessment_id = OLD.id) THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'A signed assessment never changes.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER keep_signed BEFORE UPDATE ON gait_review FOR EACH ROW EXECUTE FUNCTION gait_keep_signed();
CREATE TRIGGER keep_signed BEFORE UPDATE ON gait_assessment FOR EACH ROW EXECUTE FUNCTION gait_keep_signed();
"""


class Migration(migrations.Migration):
    dependencies = [("gait", "0004_walks_as_first_versions")]

    operations = [migrations.RunSQL([_CREATE_TRIGGERS_SQL], "DROP FUNCTION gait_keep_signed CASCADE")]
