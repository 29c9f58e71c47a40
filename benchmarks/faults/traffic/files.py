"""A person's own materials."""

from benchmarks.faults.ledger import Upload
from benchmarks.faults.traffic.user import User
from benchmarks.faults.wire import Surprise

MOST_MATERIALS = 12


def upload(user: User) -> None:
    if len(user.life.materials) >= MOST_MATERIALS:
        delete(user)
    note = user.new_note()
    text = "\n\n".join(
        f"{user.life.mark} wrote in {note} that the {user.topic()} is due in week {week}."
        for week in range(user.dice.choice([1, 5, 60]))
    )
    path, file = f"/sessions/{user.session}/materials", (f"{note}.txt", text.encode())
    material = user.write("upload", path, 202, files={"file": file})
    user.life.materials[material["id"]] = Upload(user.session, text)


def download(user: User) -> None:
    if user.life.materials:
        material_id, sent = user.dice.choice(list(user.life.materials.items()))
        if user.host("download", "GET", f"/materials/{material_id}/original", expect=[200]).text != sent.text:
            raise Surprise(f"material {material_id} came back changed")


def delete(user: User) -> None:
    life = user.life
    if life.materials:
        doomed = user.dice.choice(list(life.materials))
        user.host("deletion", "DELETE", f"/materials/{doomed}", expect=[200], if_repeated=[404])
        user.ledger.writes.append("deletion")
        life.note_deleted(life.materials.pop(doomed).text)
