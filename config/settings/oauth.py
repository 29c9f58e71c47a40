"""OAuth for hosted MCP clients: authorization codes with PKCE and rotating refresh tokens, and no more."""

from config.settings import limits
from config.settings.environment import installation

_PRACTICES = (
    *("IMPLICIT_GRANT", "PASSWORD_GRANT", "PKCE_METHOD", "PKCE_REQUIRED", "AUTHZ_RESPONSE_ISS"),
    *("ACCESS_TOKEN_TRANSPORT", "TOKEN_STORAGE", "REFRESH_TOKEN", "REDIRECT_URI_MATCHING"),
)

OAUTH2_PROVIDER = {
    **{f"COMPLIANT_BCP_RFC9700_{practice}": True for practice in _PRACTICES},
    "OIDC_ISS_ENDPOINT": installation.public_url,  # the issuer, also without OIDC
    "OAUTH2_SERVER_CLASS": "oauthlib.oauth2.WebApplicationServer",
    "OAUTH2_VALIDATOR_CLASS": "gateway.oauth.tokens.Validator",
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none", "client_secret_basic", "client_secret_post"],
    "SCOPES": {"sayso": "The tools of the role that the person chose"},
    "ACCESS_TOKEN_GENERATOR": "gateway.oauth.rotation.new_access_token",
    "REFRESH_TOKEN_GENERATOR": "gateway.oauth.rotation.new_refresh_token",
    "ACCESS_TOKEN_EXPIRE_SECONDS": limits.SAYSO_OAUTH_TOKEN_SECONDS,
    "REFRESH_TOKEN_EXPIRE_SECONDS": limits.SAYSO_OAUTH_IDLE_SECONDS,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "DCR_ENABLED": True,
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
    "CIMD_ENABLED": True,
    "CIMD_METADATA_FETCHER": "gateway.oauth.clients.MetadataFetcher",
    "CIMD_REGISTRATION_PERMISSION_CLASSES": ["gateway.oauth.clients.WithinRate"],
    "CIMD_MAX_CONCURRENT_FETCHES": 2,  # each holds one of a process's few slots for requests
}
