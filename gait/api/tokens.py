"""The endpoint that issues and revokes API tokens. Tokens expire, and only a hash is stored."""

from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import exceptions, status
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from gait.api.authentication import TimeZoneTokenAuthentication
from gait.serializers.tokens import CredentialsSerializer, TokenSerializer
from gait.services.api_tokens import (
    InvalidCredentialsError,
    SecondFactorNotConfiguredError,
    SignInRateLimitError,
    issue_token,
)


class TokenView(APIView):
    authentication_classes = (TimeZoneTokenAuthentication,)
    permission_classes = (AllowAny,)

    @extend_schema(request=CredentialsSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Exchange an email address, a password and any second-factor code for a token."""
        credentials = CredentialsSerializer(data=request.data)
        credentials.is_valid(raise_exception=True)
        try:
            token, secret = issue_token(
                # DRF has no public accessor for the underlying HttpRequest.
                request=request._request,
                email=credentials.validated_data["email"],
                password=credentials.validated_data["password"],
                code=credentials.validated_data.get("code", ""),
            )
        except SignInRateLimitError as error:
            raise exceptions.Throttled from error
        except InvalidCredentialsError as error:
            raise exceptions.AuthenticationFailed(str(error) or None) from error
        except SecondFactorNotConfiguredError as error:
            raise exceptions.PermissionDenied(str(error)) from error
        serializer = TokenSerializer({"token": secret, "expires_at": token.expiry})
        return Response(serializer.data, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the token that authenticates this request."""
        if not isinstance(request.auth, AuthToken):
            raise exceptions.NotAuthenticated
        request.auth.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)
