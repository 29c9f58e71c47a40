"""Mistakes and losses that the admin points out."""

import io

import pytest
from django.core.management import call_command

from core.principal import Standing
from tests.admin.reading import select, table, words
from tests.cast import AGENT, work


@pytest.fixture
def admin(host):
    return host.browser("ada", Standing.ADMIN)


@pytest.fixture
def agent_id(host, sql):
    return sql("SELECT id FROM core_agent")[0][0]


def test_a_role_picks_its_prompt_and_tools_and_an_unknown_name_is_pointed_out(host, admin, agent_id):
    host.put("/prompts/coach", {"text": "Ask."})
    add = "/admin/roles/declaredrole/add/"
    assert {"coach", "dev"} < {words(option) for option in select(admin.get(add), "[name=prompt] option")}
    assert select(admin.get(add), "[name=tools_picked][value='material.read']")
    form = {"agent": agent_id, "role": "tutor", "skills": "none", "tools": "these"}
    form |= {"tools_picked": "material.read", "tools_named": "material.serach, crm_lookup, memory_search"}

    assert list(admin.post(add, form | {"prompt": "couch"}).context["form"].errors) == ["prompt"]
    warnings = [words(one) for one in select(admin.post(add, form, follow=True), ".warning[role=status]")]

    assert warnings == [
        "There is no prompt template named “tutor”, so this role's prompt is empty.",
        "Sayso has no tool named “material.serach”. Did you mean material.search?",
        "Sayso has no tool named “crm_lookup”. That is right only if it is one of the host's.",
    ]
    saved = host.get(f"/agents/{AGENT}")["roles"]["tutor"]["tools"]
    assert saved == "material.read,material.serach,crm_lookup,memory_search"


def test_a_hosts_mistyped_role_is_flagged_on_its_page_and_survives_an_untouched_form(host, admin, sql):
    declared = {"skills": "", "tools": "crm,preference.gte,material.read", "prompt": "couch"}
    host.declare(roles={"tutor": declared})
    path = f"/admin/roles/declaredrole/{sql('SELECT id FROM roles_declaredrole')[0][0]}"

    first, second = map(words, select(admin.get(f"{path}/change/"), ".caution"))
    assert ("“couch”" in first, "Did you mean preference.get?" in second) == (True, True)
    form = admin.get(f"{path}/edit/").context["form"]
    assert admin.post(f"{path}/edit/", {field.name: field.value() for field in form}).status_code == 302
    assert host.get(f"/agents/{AGENT}")["roles"]["tutor"] == declared


def test_erasing_shows_counts_first(host, ann, bob, admin):
    ann.save("language", "de")
    for session in (ann, ann, bob):
        session.round(session.upload("Text."))

    page = admin.get(f"/admin/core/person/{host.person('ann').pk}/erase/")

    counts = {"Sessions": "1", "Rounds": "2", "Proposals": "1", "Preferences": "1", "Materials": "2"}
    assert dict(table(page, "What goes with them")) == counts


def test_deleting_a_group_names_what_it_gives_access_to(host, ann, admin, agent_id):
    admin.post("/admin/core/group/add/", {"title": "stewards"})
    group = admin.get("/admin/core/group/").context["cl"].result_list[0]
    admin.post(f"/admin/core/group/{group.pk}/add-member/", {"user": "ann "})
    admin.post(f"/admin/core/agent/{agent_id}/grant/", {"grantee": group.pk})
    admin.post("/admin/materials/collection/add/", {"name": "minutes", "groups": group.pk})
    host.collection("handbook")

    page = admin.get(f"/admin/core/group/{group.pk}/delete/")

    assert sorted(table(page, "What it gives access to")) == [[AGENT, "Agent"], ["minutes", "Collection"]]
    assert "It has 1 member." in page.text


def test_deleting_a_prompt_names_the_roles_that_use_it(host, ann, admin, sql):
    host.put("/prompts/coach", {"text": "Ask."})
    host.declare(roles={"coach": {}, "tutor": {"prompt": "coach"}, "clerk": {}})
    host.put(f"{ann.path}/roles/review", {"prompt": "coach"})
    ((prompt,),) = sql("SELECT id FROM roles_prompttemplate")

    page = admin.get(f"/admin/roles/prompttemplate/{prompt}/delete/")

    *named, undeclared = table(page, "Roles that use it")
    assert named == [["coach", AGENT], ["tutor", AGENT], ["1 role configuration", "Single sessions"]]
    assert (undeclared[1], "an empty prompt" in page.text) == ("Any agent", True)


def test_no_way_of_erasing_takes_the_last_admin_unnoticed(host, admin, sql):
    assert host.post("/erasures", {"user": "ada"}, expect=409)["code"] == "last_admin"
    fields = admin.get("/me/account/erase").context["form"].fields
    assert "only admin" in admin.post("/me/account/erase", dict.fromkeys(fields, "on")).text
    assert sql("SELECT count(*) FROM gateway_erasure") == [(0,)]

    host.person("bea", Standing.ADMIN)
    host.post("/erasures", {"user": "ada"})
    assert host.post("/erasures", {"user": "bea"}, expect=409)["code"] == "last_admin"
    work()

    said = io.StringIO()
    call_command("erase", tenant="acme", user="bea", stdout=io.StringIO(), stderr=said)
    assert ("last admin" in said.getvalue(), sql("SELECT count(*) FROM core_person")) == (True, [(0,)])


def test_a_declaration_leaves_what_was_made_in_the_admin_until_it_has_named_that(host, admin, agent_id):
    admin.post("/admin/preferences/preferencekey/add/", {"agent": agent_id, "key": "tone", "type": "string"})
    admin.post(
        "/admin/roles/declaredrole/add/",
        {"agent": agent_id, "role": "dev", "skills": "none", "tools": "none"},
    )
    host.put(f"/agents/{AGENT}/policies/tone", {"value": "formal", "locked": True})

    agent = host.declare(preferences={}, roles={})

    assert (list(agent["preferences"]), list(agent["roles"]), len(agent["policies"])) == (
        ["tone"],
        ["dev"],
        1,
    )
    assert host.session("ann").round(tools=True)["tools"] == []
    host.declare(preferences={"tone": {"type": "string"}}, roles={"dev": {}})
    agent = host.declare(preferences={}, roles={})
    assert (agent["preferences"], agent["roles"]) == ({}, {})


def test_an_agents_page_says_who_declared_it_and_what_that_removed(host, admin, agent_id, sql):
    keys = host.get(f"/agents/{AGENT}")["preferences"]
    host.declare(preferences=keys | {"tone": {"type": "string"}}, roles={"tutor": {}})
    for _ in range(3):
        host.declare(preferences=keys, roles={})

    rows = table(admin.get(f"/admin/core/agent/{agent_id}/change/"), "Last declared")

    ((label,),) = sql("SELECT label FROM core_hostkey")
    by = f"{label} …{host.credential[-4:]} (host)".strip()
    assert [row[1:] for row in rows] == [[by, "nothing"], [by, "the key tone, the role tutor"]]
