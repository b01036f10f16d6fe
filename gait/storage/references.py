"""Find the stored files that database rows refer to."""

from collections.abc import Collection

from django.apps import apps
from django.db import connection
from django.db.models import FileField


def list_file_columns() -> list[tuple[str, str]]:
    """Return the quoted table and column of each FileField that exists in the database.

    A backup may run before the migrations of a new release, so some may not exist yet.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT table_name::text, column_name::text FROM information_schema.columns "
            "WHERE table_schema = ANY(current_schemas(false))"
        )
        existing_columns = set(cursor)
    model_columns = {
        (model._meta.db_table, str(field.column))
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if isinstance(field, FileField)
    }
    quote = connection.ops.quote_name
    return sorted((quote(table), quote(name)) for table, name in model_columns & existing_columns)


def get_referenced_names(*, include_upload_parts: bool) -> set[str]:
    """Return the names in every FileField, and optionally `Upload.parts`, from one snapshot."""
    queries = [f"SELECT {column} FROM {table}" for table, column in list_file_columns()]
    if include_upload_parts:
        queries.append("SELECT jsonb_array_elements_text(parts) FROM gait_upload")
    with connection.cursor() as cursor:
        cursor.execute(" UNION ".join(queries))
        return {name for (name,) in cursor if name}


def wait_for_referencing_rows(names: Collection[str]) -> None:
    """Block until no other transaction holds a lock on a row that refers to one of `names`."""
    with connection.cursor() as cursor:
        for table, column in list_file_columns():
            cursor.execute(f"SELECT FROM {table} WHERE {column} = ANY(%s) FOR SHARE", [list(names)])
