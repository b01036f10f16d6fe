from django.apps import apps

from portal.backup import snapshot


def test_excluded_tables_are_not_referenced_by_dumped_tables():
    """A foreign key into a table dumped without its rows would make the restore fail."""
    referenced_tables = {
        field.related_model._meta.db_table
        for model in apps.get_models(include_auto_created=True)
        if model._meta.db_table not in snapshot.EXCLUDED_TABLES
        for field in model._meta.concrete_fields
        if field.is_relation
    }
    assert referenced_tables
    assert referenced_tables.isdisjoint(snapshot.EXCLUDED_TABLES)
