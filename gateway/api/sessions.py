from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.conf import settings
from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core import models
from core.actions import people, sessions
from core.api import paging
from core.api.views import HOST_OR_PERSONAL_KEY, Answer, Endpoint, operation
from core.auth import credentials
from core.days import TimeZone
from core.errors import Invalid
from core.languages import TAG_PATTERN
from core.models.credentials import LONGEST_PATH
from core.principal import Actor, Principal
from core.records import audit
from core.records.activity import CoreActivity
from core.schemas import TEN_YEARS, AgentName, Exposed, Input, Name, Project, UserId
from gateway.actions import deciding_links, lifecycle

ProjectPath = Annotated[str, Field(max_length=4096)]


class SessionBody(Input):
    user: UserId | None = Field(None, description="Required with a host key. A personal key is its own user.")
    agent: AgentName
    role: Name | None = Field(None, description="`dev` by default; with a personal key, that key's role.")
    project_path: ProjectPath | None = None
    project: Project | None = None
    time_zone: TimeZone | None = None
    external_id: str | None = Field(
        None, max_length=255, description="Resumes this user's live session of the same id."
    )
    idle_seconds: int | None = Field(
        None, ge=1, le=TEN_YEARS, description="Omitted: 30 days. Null: it never ends."
    )
    ephemeral: bool = False
    exposed: Exposed = False


class SessionChange(Input):
    project_path: ProjectPath | None = None
    time_zone: TimeZone | None = None
    exposed: Exposed = False


class TokenBody(Input):
    role: Name | None = Field(None, description="By default, the session's role.")


class Session(TypedDict):
    id: UUID
    user: str
    person: UUID
    agent: str
    role: str
    project_path: str
    project: str | None
    time_zone: str | None
    external_id: str | None
    ephemeral: bool
    exposed: bool
    idle_seconds: int | None
    live: bool
    created_at: datetime
    ends_at: datetime | None


class Token(TypedDict):
    token: str
    role: str
    expires_at: datetime


class OpenedSession(Session, Token):
    """`expires_at` is the token's end, and `ends_at` the session's, if it stays idle."""


def present(who: Principal, session: models.Session) -> Session:
    return {
        "id": session.pk,
        "user": session.owner.external_id,
        "person": session.owner_id,
        "agent": session.agent.full_name,
        "role": session.role,
        "project_path": session.project_path,
        "project": session.project or None,
        "time_zone": session.time_zone or None,
        "external_id": session.external_id or None,
        "ephemeral": session.ephemeral,
        "exposed": session.exposed,
        "idle_seconds": session.idle_seconds,
        "live": session.is_live(who.now),
        "created_at": session.created_at,
        "ends_at": session.ended_at or session.idles_at,
    }


def _visible(who: Principal) -> Any:
    return models.Session.objects.visible_to(who).select_related("owner", "agent")


def _token(who: Principal, session_id: UUID, role: str | None) -> Token:
    role = role or sessions.use_session(who, session_id).role
    issued = credentials.issue_token(who, session_id, role)
    return {"token": issued.secret, "role": role, "expires_at": issued.expires_at}


class SessionsEndpoint(Endpoint):
    @operation("list_sessions", query=paging.UserPageQuery, answers={200: paging.Page[Session]})
    def get(self, query: paging.UserPageQuery) -> Answer:
        """Sessions, newest first, ended ones included."""
        return paging.page(
            self, query, lambda one: present(self.who, one), paging.of_user(_visible(self.who), query.user)
        )

    @operation(
        "open_session",
        body=SessionBody,
        callers=HOST_OR_PERSONAL_KEY,
        answers={200: OpenedSession, 201: OpenedSession},
    )
    def post(self, body: SessionBody) -> Answer:
        """Open a session, or resume the live one with this `external_id`. Either way the token is fresh."""
        terms = sessions.Terms(
            role=body.role or self.who.role or "dev",
            idle_seconds=body.idle_seconds
            if "idle_seconds" in body.model_fields_set
            else settings.SAYSO_IDLE_SECONDS,
            project_path=body.project_path or "",
            project=body.project or "",
            time_zone=body.time_zone or "",
            external_id=body.external_id or "",
            ephemeral=body.ephemeral,
            exposed=body.exposed,
        )
        agent = models.Agent.objects.visible_to(self.who).named(body.agent)
        session, created = sessions.open_session(self.who, self._person(body.user), agent, terms)
        # A resumed session keeps its own role unless this request names one for the token.
        token = _token(self.who, session.pk, body.role or session.role)
        return Answer(
            {**present(self.who, session), **token},
            201 if created else 200,
            {"id": session.pk, "role": token["role"]},
        )

    def replay(self, reference: dict[str, Any]) -> object:
        session_id = sessions.use_session(self.who, UUID(reference["id"])).id
        return {
            **present(self.who, _visible(self.who).get(pk=session_id)),
            **_token(self.who, session_id, reference["role"]),
        }

    def _person(self, user: str | None) -> models.Person:
        if self.who.kind is Actor.PERSONAL_KEY:
            return models.Person.objects.visible_to(self.who).get_or_404(
                **{"external_id": user} if user else {}
            )
        if user is None:
            raise Invalid("user", "This field is required.")
        return people.ensure_person(self.who, user)


class SessionEndpoint(Endpoint):
    @operation("get_session", callers=HOST_OR_PERSONAL_KEY, answers={200: Session})
    def get(self, session_id: UUID) -> Answer:
        """A session."""
        return Answer(present(self.who, _visible(self.who).get_or_404(pk=session_id)))

    @operation("change_session", body=SessionChange, answers={200: Session})
    def patch(self, session_id: UUID, body: SessionChange) -> Answer:
        """Change a session's `project_path`, which its roles follow, or its time zone, or expose it."""
        session = _visible(self.who).get_or_404(pk=session_id)
        if "project_path" in body.model_fields_set:
            sessions.move_project(self.who, session, body.project_path or "")
        if body.time_zone:
            sessions.set_time_zone(self.who, session, body.time_zone)
        if body.exposed:
            sessions.expose(self.who, session)
        return Answer(present(self.who, session))

    @operation("end_session", callers=HOST_OR_PERSONAL_KEY, answers={204: None})
    def delete(self, session_id: UUID) -> Answer:
        """End a session. Its tokens stop working, and the materials that were not kept go."""
        lifecycle.end_session(self.who, _visible(self.who).get_or_404(pk=session_id))
        return Answer(status=204)


class TokensEndpoint(Endpoint):
    @operation("create_token", body=TokenBody, answers={201: Token})
    def post(self, session_id: UUID, body: TokenBody) -> Answer:
        """A further token for a session, in any role."""
        session = sessions.use_session(self.who, session_id)
        token = _token(self.who, session.id, body.role or session.role)
        audit.record(
            self.who,
            CoreActivity.SESSION_TOKEN_ISSUED,
            models.Session(pk=session.id, owner_id=session.owner_id),
            role=token["role"],
        )
        return Answer(token, 201, {"id": session.id, "role": token["role"]})

    def replay(self, reference: dict[str, Any]) -> object:
        return _token(self.who, sessions.use_session(self.who, UUID(reference["id"])).id, reference["role"])


class SignInLinkBody(Input):
    user: UserId
    next: str = Field("/me/", max_length=LONGEST_PATH, description="A path on this site.")
    auto: bool = Field(False, description="Its page submits itself. Open such a link at once; never mail it.")
    locale: str | None = Field(
        None, pattern=f"^{TAG_PATTERN}$", description="The language of the person's pages, such as `de`."
    )
    only_deciding: bool = Field(
        False,
        description="It opens only the confirm page in `next`, for the requests that wait there now, and "
        "shows no history. For channels with no web login.",
    )
    expires_in: int | None = Field(
        None, ge=1, description="With `only_deciding`: seconds, up to seven days. By default five minutes."
    )


class SignInLink(TypedDict):
    url: str
    expires_at: datetime


class SignInLinksEndpoint(Endpoint):
    @operation("create_sign_in_link", body=SignInLinkBody, answers={201: SignInLink})
    def post(self, body: SignInLinkBody) -> Answer:
        """A link that signs this user in, once. Give it to the person, never to the agent."""
        person = people.ensure_person(self.who, body.user)
        if body.expires_in and not body.only_deciding:
            raise Invalid("expires_in", "Only a link with only_deciding can be given another life.")
        issue = deciding_links.issue if body.only_deciding else credentials.issue_sign_in_link
        link, secret = issue(
            self.who, person, body.next, auto=body.auto, locale=body.locale or "", seconds=body.expires_in
        )
        return Answer(self._present(link, secret), 201, {"id": link.pk})

    def replay(self, reference: dict[str, Any]) -> object:
        link = models.SignInLink.objects.visible_to(self.who).get_or_404(pk=reference["id"])
        return self._present(link, credentials.renew_sign_in_link(link))

    def _present(self, link: models.SignInLink, secret: str) -> SignInLink:
        return {"url": f"{settings.SAYSO_PUBLIC_URL}/sign-in/{secret}", "expires_at": link.expires_at}


urlpatterns = [
    path("sessions", SessionsEndpoint.as_view()),
    path("sessions/<uuid:session_id>", SessionEndpoint.as_view()),
    path("sessions/<uuid:session_id>/tokens", TokensEndpoint.as_view()),
    path("sign-in-links", SignInLinksEndpoint.as_view()),
]
