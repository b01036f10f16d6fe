"""Serializers for requesting and issuing an API token."""

from rest_framework import serializers

from gait.serializers.base import BaseSerializer


class CredentialsSerializer(BaseSerializer):
    email = serializers.EmailField()
    password = serializers.CharField(trim_whitespace=False)
    code = serializers.CharField(
        required=False, help_text="The second-factor code, if the account has a second factor."
    )


class TokenSerializer(BaseSerializer):
    token = serializers.CharField()
    expires_at = serializers.DateTimeField()
