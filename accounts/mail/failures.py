"""Classify a failed delivery by its cause, which decides whether it is retried."""

import re
from enum import Enum, auto
from smtplib import (
    SMTPAuthenticationError,
    SMTPDataError,
    SMTPRecipientsRefused,
    SMTPSenderRefused,
)

_SERVICE_CLOSING_CODE = 421
# RFC 4954: authentication or encryption is required, or has failed.
_AUTHENTICATION_CODES = (530, 534, 535, 538)
# RFC 3463: the destination address or its mailbox is at fault.
_RECIPIENT_STATUS = re.compile(rb"5\.(1\.([1-46]|10)|2\.\d)\b")
# Postfix and Exim report sender and relay errors only in the reply to RCPT TO.
_SENDER_ERROR = re.compile(
    rb"5\.1\.[78]\b|relay|sender|authenticat|client host|helo|not verified", re.IGNORECASE
)
_ADDRESS = re.compile(rb"\S+@\S+")


class DeliveryFailure(Enum):
    RECIPIENT_REJECTED = auto()
    """Permanent, and specific to this recipient."""
    MESSAGE_DEFERRED = auto()
    """Specific to this message, and possibly temporary."""
    SENDER_REJECTED = auto()
    """The portal's login or sender address is refused until the operator corrects it."""
    SERVER_UNAVAILABLE = auto()


def classify_failure(error: OSError | ValueError) -> DeliveryFailure:
    match error:
        case SMTPRecipientsRefused():
            # Each mail has one recipient.
            code, reply = next(iter(error.recipients.values()))
            return _classify_reply(code, reply, permanent=DeliveryFailure.RECIPIENT_REJECTED)
        case SMTPDataError():
            reply = error.smtp_error if isinstance(error.smtp_error, bytes) else b""
            return _classify_reply(
                error.smtp_code, reply, permanent=DeliveryFailure.MESSAGE_DEFERRED
            )
        case SMTPAuthenticationError() | SMTPSenderRefused():
            return DeliveryFailure.SENDER_REJECTED
        case OSError():
            return DeliveryFailure.SERVER_UNAVAILABLE
    return DeliveryFailure.MESSAGE_DEFERRED


def _classify_reply(code: int, reply: bytes, *, permanent: DeliveryFailure) -> DeliveryFailure:
    """Return `permanent` for a 5xx `reply` that names neither the recipient nor the sender."""
    if code == _SERVICE_CLOSING_CODE:
        return DeliveryFailure.SERVER_UNAVAILABLE
    if code < 500:
        return DeliveryFailure.MESSAGE_DEFERRED
    if code in _AUTHENTICATION_CODES:
        return DeliveryFailure.SENDER_REJECTED
    reply = _ADDRESS.sub(b"", reply)
    if _RECIPIENT_STATUS.match(reply) and b"sender" not in reply.lower():
        return DeliveryFailure.RECIPIENT_REJECTED
    return DeliveryFailure.SENDER_REJECTED if _SENDER_ERROR.search(reply) else permanent
