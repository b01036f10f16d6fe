"""Encrypt the TOTP and recovery-code seeds with a key derived from SECRET_KEY."""

import base64
from collections.abc import Mapping
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

# The keys of `Authenticator.data` that hold a seed: TOTP's, then the recovery codes'.
SEED_KEYS = ("secret", "seed")
_PREFIX = "fernet:"
# Not a module path: changing it makes every stored seed undecryptable.
_KEY_SALT = "accounts.seed_encryption"


class UndecryptableSeedError(Exception):
    """The seed was not encrypted with the current SECRET_KEY."""


def encrypt_seed(seed: str) -> str:
    return _PREFIX + _create_fernet().encrypt(seed.encode()).decode()


def decrypt_seed(ciphertext: str) -> str:
    try:
        return _create_fernet().decrypt(ciphertext.removeprefix(_PREFIX)).decode()
    except InvalidToken as error:
        raise UndecryptableSeedError from error


def is_encrypted(value: str) -> bool:
    return value.startswith(_PREFIX)


def has_undecryptable_seed(data: Mapping[str, Any]) -> bool:
    """Return whether an authenticator's `data` has a seed encrypted with another SECRET_KEY."""
    try:
        for key in SEED_KEYS:
            if is_encrypted(data.get(key, "")):
                decrypt_seed(data[key])
    except UndecryptableSeedError:
        return True
    return False


def _create_fernet() -> Fernet:
    key = salted_hmac(_KEY_SALT, "key", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
