"""Rename `ErasureRequest.leftovers`."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0010_revoke_password_links")]

    operations = [
        migrations.RenameField("erasurerequest", "leftovers", "pending_deletion_prefixes"),
        migrations.AlterField(
            "erasurerequest",
            "pending_deletion_prefixes",
            models.JSONField(
                default=list, help_text="Storage directories that are still to be deleted."
            ),
        ),
    ]
