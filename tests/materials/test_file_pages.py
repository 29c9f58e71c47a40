import pytest
from django.utils import translation

from core.models import Group
from core.principal import Actor, Principal
from materials.actions import sharing
from materials.views.wording import place_in_words
from tests.pages.tabs import words


def test_the_owner_sees_who_has_accepted_a_share_and_the_colleague_how_long_it_stays(host, ann, bob):
    lease, owner, colleague = ann.keep(ann.upload("Rent: 900.")), host.browser("ann"), host.browser("bob")
    path = f"/me/materials/{lease['id']}"
    host.put("/groups/staff", {"members": ["ann", "bob", "cy"]})
    owner.post(f"{path}/share", {"colleague": "bob"})
    who = Principal(Actor.PERSON, host.tenant.pk, person_id=host.person("ann").pk)
    with host.inside():
        sharing.share(who, lease["id"], Group.objects.get(title="staff"))

    before = words(owner.get(path))
    colleague.post(f"{path}/accept")
    after = words(owner.get(path))

    assert ("bob not accepted" in before, "accepted by 0 of 2" in before) == (True, True)
    assert ("bob accepted" in after, "accepted by 1 of 2" in after) == (True, True)
    assert "How long it stays Until ann deletes it or stops sharing it." in words(colleague.get(path))


@pytest.mark.parametrize(
    ("language", "where", "member", "told"),
    [
        (
            "en",
            "member 5 (application/vnd.ms-powerpoint), embedded ole",
            "a.ppt",
            "a.ppt (an embedded object)",
        ),
        ("en", "member 5 (application/vnd.ms-powerpoint), slide 2, video", "", "file 5, slide 2, video"),
        ("en", "member 2 (application/gzip)", "logs.gz", "logs.gz"),
        ("en", "page 3, private-use characters", "", "page 3"),
        ("en", "XFA form", "", "a part of the file"),
        ("de", "pages 2-4, embedded object 1 (image/x-emf)", "", "Seite 2-4, ein eingebettetes Objekt"),
        ("de", "list numbers", "a.doc", "a.doc"),
    ],
)
def test_a_gap_is_placed_in_plain_words(language, where, member, told):
    with translation.override(language):
        assert place_in_words(where, member) == told
