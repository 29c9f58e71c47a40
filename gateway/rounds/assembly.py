"""Opening a round: the one call before each model turn."""

from datetime import datetime
from typing import Any, NamedTuple, NotRequired
from uuid import UUID

from django.conf import settings
from pydantic import Field
from typing_extensions import TypedDict

from core.actions import exposure, sessions
from core.auth import credentials
from core.database import statements
from core.database.statements import Later
from core.domains import Pending
from core.errors import check_limit
from core.ids import new_id
from core.models import Round as RoundRow
from core.monitoring import tracing
from core.principal import Principal
from core.schemas import Exposed, Id, Input, Name
from core.tools import ToolDefinition
from gateway import tools
from gateway.rounds import pending, records, rendering
from intentions import opening as intention_opening
from intentions import presenting as intentions
from intentions import queries as intention_queries
from intentions.actions import offering
from materials.reading import checks, choosing, opening, selecting
from materials.reading.fragments import Fragment
from memories import opening as memories
from memories.models import FEATURE as MEMORIES
from memories.presenting import Memory
from preferences.queries import Preferences, PreferenceValue, ask_for_preferences
from roles import queries as roles
from search.query import MAX_QUERY_CHARACTERS, Context, Query


class RoundRequest(Input):
    role: Name | None = Field(None, description="By default, the session's role.")
    materials: list[Id] = Field([], description="The materials that this round may read.")
    include: list[selecting.Include] = Field([], description="Whole sets of materials to add.")
    collections: list[Name] = Field([], description="Collections to draw on, by name.")
    query: str | None = Field(
        None, max_length=MAX_QUERY_CHARACTERS, description="Picks passages and memories if not all fit."
    )
    context: Context = None
    relevant_only: bool = Field(False, description="True leaves out passages that do not bear on the query.")
    budget: int = Field(32_000, ge=0, description="Characters of fragments.")
    memory_budget: int = Field(2000, ge=0, description="Characters of memories.")
    read_budget: int = Field(32_000, ge=0, description="Further characters that tools may deliver.")
    wait: float = Field(0, ge=0, description="Seconds to wait for parsing and indexing.")
    intention: bool = Field(True, description="False offers none, for background turns.")
    concurrent: bool = Field(False, description="True leaves the role's earlier rounds open.")
    exposed: Exposed = False
    render: bool = Field(False, description="True adds `messages`, ready for a chat API.")
    tools: bool = Field(False, description="True adds `tools`, the definitions of the role's tools.")


class Budget(TypedDict):
    limit: int
    used: int


class Round(TypedDict):
    id: UUID
    token: str
    expires_at: datetime
    role: roles.Role
    prompt: str
    preferences: dict[str, PreferenceValue]
    memories: list[Memory]
    memories_omitted: int
    pending: list[Pending]
    fragments: list[Fragment]
    intention: intentions.Intention | None
    budget: Budget
    complete: bool
    checks: list[checks.Check]
    notes: list[str]
    messages: NotRequired[list[rendering.Message]]
    tools: NotRequired[list[ToolDefinition]]


class _Setting(NamedTuple):
    role: roles.Role
    prompt: str | None
    preferences: Preferences


class _Contents(NamedTuple):
    materials: opening.MaterialDelivery
    memories: memories.MemoryDelivery
    pending: list[Pending]
    intention: intention_queries.IntentionState | None


def check_request(request: RoundRequest) -> None:
    check_limit("budget", request.budget, "SAYSO_MAX_BUDGET", "characters")
    check_limit("read_budget", request.read_budget, "SAYSO_MAX_BUDGET", "characters")
    check_limit("memory_budget", request.memory_budget, "SAYSO_MAX_BUDGET", "characters")
    check_limit("wait", request.wait, "SAYSO_MAX_WAIT_SECONDS", "seconds")


def open_round(who: Principal, session_id: UUID, request: RoundRequest) -> Round:
    """Each domain is asked before any is waited for, so that PostgreSQL and Python work side by side."""
    with tracing.span("round.session"):
        session, pending_kinds = pending.use_session(who, session_id)
    agent = session.agent_in(who, request.role or session.role, new_id())
    sessions.check_role(who, agent.role)
    tracing.describe({"sayso.session.id": str(session_id), "sayso.round.id": str(agent.round_id)})

    selected = selecting.ask_for_selection(agent, request.materials, request.include, request.collections)
    asked_setting = _ask_for_setting(agent)
    statements.flush()  # a batch's answers come together, and these are needed first
    may_offer = request.intention and not agent.ephemeral
    asked_brakes = intention_opening.ask_for_brakes(agent) if may_offer else dict
    query = Query(request.query or "", request.context, relevant_only=request.relevant_only)
    has_memories = MEMORIES in agent.features
    recall = memories.Recall(agent, query, request.memory_budget) if has_memories else None
    asked_pending = pending.ask_for(agent, pending_kinds)
    statements.flush()

    token = records.begin(who, agent, concurrent=request.concurrent)
    with tracing.span("round.search_materials"):
        selection = selected()
        asked_choice = choosing.ask_for(selection, query, request.budget)
    with tracing.span("round.role_and_preferences"):
        setting = asked_setting()
    with tracing.span("round.search_memories"):
        choose_memories = recall.search() if recall and roles.allows(setting.role, "memory.search") else None
    with tracing.span("round.materials"):
        asked_share = opening.authorise(agent, selection, asked_choice())
    with tracing.span("round.memories"):
        asked_memories = choose_memories() if choose_memories else statements.ready(memories.nothing())
    with tracing.span("round.intention"):
        brakes = asked_brakes()
        offers = intention_opening.FREE in brakes and roles.allows(setting.role, "intention.list")
        intention = offering.offer(agent) if offers else None

    with tracing.span("round.answer"):
        share = asked_share()
        contents = _Contents(share, asked_memories(), asked_pending(), intention)
        if contents.memories.scores and query.is_cut and checks.check("query_cut") not in share.checks:
            share.checks.append(checks.check("query_cut"))
        if request.exposed:
            exposure.expose_own_session(agent)
        answer = _assemble(agent, request, token, setting, contents)
        record = _without_text(answer, contents) | {"asked": what_is_asked(request), "brakes": brakes}
        if has_memories:
            used = sum(len(one["text"]) for one in answer["memories"])
            record["memory_budget"] = used, request.memory_budget
        records.store(agent, token.expires_at, request.read_budget, record)
    return answer


def what_is_asked(request: RoundRequest) -> dict[str, Any]:
    """For the admin. Of the query, only its length."""
    most = settings.SAYSO_MAX_ROUND_MATERIALS
    return {
        "materials": list(dict.fromkeys(request.materials))[:most],
        "include": list(dict.fromkeys(request.include)),
        "collections": list(dict.fromkeys(request.collections))[:most],
        "query": len(request.query or ""),
        "relevant_only": request.relevant_only,
        "intention": request.intention,
    }


def reopen(who: Principal, round_id: UUID, request: RoundRequest) -> Round:
    """Answer a repeated request, with a fresh token and never with more than the first answer."""
    row = RoundRow.objects.visible_to(who).get_or_404(pk=round_id)
    session, pending_kinds = pending.use_session(who, row.session_id)
    agent = session.agent_in(who, row.role, row.pk)
    delivered = row.record["fragments"]
    fragments = opening.deliver_again(agent, delivered) if row.is_open(who.now) else []
    found = [checks.from_record(one) for one in row.record["checks"]]
    lost = {one["material"] for one in delivered} - {str(fragment["source"]["id"]) for fragment in fragments}
    lost -= {str(one["material"]) for one in found if one["code"] == "partial_read"}
    found += [checks.check("partial_read", UUID(material_id)) for material_id in sorted(lost)]
    setting, offered = _ask_for_setting(agent)(), row.record["intention"]
    may_see = offered and roles.allows(setting.role, "intention.list")
    intentions = intention_queries.offered(agent, UUID(offered)) if may_see else []
    token = credentials.issue_token(
        agent, agent.required_session_id, agent.role, agent.required_round_id, row.expires_at
    )
    recalled = memories.nothing()
    if roles.allows(setting.role, "memory.search"):
        recalled = memories.deliver_again(agent, row.record)
    waiting = [one for one in pending.ask_for(agent, pending_kinds)() if one["id"] < row.pk]
    contents = _Contents(
        opening.MaterialDelivery(fragments, found), recalled, waiting, next(iter(intentions), None)
    )
    return _assemble(agent, request, token, setting, contents)


def _ask_for_setting(agent: Principal) -> Later[_Setting]:
    role_and_prompt = roles.ask_for_role_and_prompt(agent)
    preferences = ask_for_preferences(agent, agent.required_person_id, agent.required_agent_id)
    return lambda: _Setting(*role_and_prompt(), preferences())


def _assemble(
    agent: Principal,
    request: RoundRequest,
    token: credentials.Issued,
    setting: _Setting,
    contents: _Contents,
) -> Round:
    role, prompt, preferences = setting
    share, recalled, waiting, intention = contents
    notes = [*preferences["notes"], *recalled.notes]
    if not any(roles.allows(role, tool) for tool in ("memory.search", "memory.propose")):
        waiting = [one for one in waiting if one["kind"] != "memory"]
    if not roles.allows(role, "intention.list"):
        waiting = [one for one in waiting if one["kind"] != "intention"]
    if prompt is None:
        notes.append(f"There is no prompt template named {role['prompt']}, so the prompt is empty.")
    answer: Round = {
        "id": agent.required_round_id,
        "token": token.secret,
        "expires_at": token.expires_at,
        "role": role,
        "prompt": prompt or "",
        "preferences": preferences["preferences"],
        "memories": recalled.memories,
        "memories_omitted": recalled.omitted,
        "pending": waiting,
        "fragments": share.fragments,
        "intention": intentions.present(agent, intention) if intention else None,
        "budget": {
            "limit": request.budget,
            "used": share.characters,
        },
        "complete": not share.checks,
        "checks": share.checks,
        "notes": notes,
    }
    if request.tools:
        answer["tools"] = [tool.definition for tool in tools.allowed_by(role, agent)]
    if request.render:
        answer["messages"] = rendering.messages(
            answer["prompt"],
            answer["preferences"],
            share,
            answer["intention"],
            rendering.memory_data(recalled, [] if agent.mixes_chats else waiting, request.memory_budget)
            if MEMORIES in agent.features
            else {},
        )
    return answer


def _without_text(answer: Round, contents: _Contents) -> dict[str, Any]:
    sources = [(fragment["source"], len(fragment["context"])) for fragment in answer["fragments"]]
    return {
        "role": answer["role"],
        "preferences": {key: value["source"] for key, value in answer["preferences"].items()},
        "fragments": [
            {
                "material": one["id"],
                "extraction_version": one["extraction_version"],
                "start": one["start"],
                "end": one["end"],
                "page": one["page"],
            }
            | ({"context": context} if context else {})
            for one, context in sources
        ],
        "scope": contents.materials.scope,
        "scores": contents.materials.scores,
        "passed_over": contents.materials.passed_over,
        "notes": answer["notes"],
        "memories": [
            {"id": one["id"], "pinned": one["pinned"], "score": contents.memories.scores.get(one["id"])}
            for one in answer["memories"]
        ],
        "memories_omitted": answer["memories_omitted"],
        "intention": answer["intention"] and answer["intention"]["id"],
        "budget": answer["budget"],
        "checks": [checks.for_record(check) for check in answer["checks"]],
    }
