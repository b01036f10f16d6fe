"""Encrypt the TOTP and recovery-code seeds that 0.4.0 stored as plaintext."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from accounts.authentication.seed_encryption import (
    SEED_KEYS,
    decrypt_seed,
    encrypt_seed,
    is_encrypted,
)


def encrypt_seeds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for authenticator in apps.get_model("mfa", "Authenticator").objects.iterator():
        for key in SEED_KEYS:
            if key in authenticator.data and not is_encrypted(authenticator.data[key]):
                authenticator.data[key] = encrypt_seed(authenticator.data[key])
        authenticator.save(update_fields=["data"])


def decrypt_seeds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for authenticator in apps.get_model("mfa", "Authenticator").objects.iterator():
        for key in SEED_KEYS:
            if is_encrypted(authenticator.data.get(key, "")):
                authenticator.data[key] = decrypt_seed(authenticator.data[key])
        authenticator.save(update_fields=["data"])


class Migration(migrations.Migration):
    dependencies = [("accounts", "0008_team_approval"), ("mfa", "0003_authenticator_type_uniq")]
    operations = [migrations.RunPython(encrypt_seeds, decrypt_seeds)]
