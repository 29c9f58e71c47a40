from email.message import EmailMessage

import pytest

from tests.materials.parsing.files import (
    docx,
    gaps,
    paragraph,
    read,
    sections,
)

pytestmark = pytest.mark.usefixtures("without_extras")


def letter(subject="Grüße", body="See attached."):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", subject
    message.set_content(body)
    return message


def test_headers_body_and_attachments_are_read():
    message = letter()
    message.add_attachment(
        docx(paragraph("In the file")), "application", "octet-stream", filename="Brief ü.docx"
    )
    message.add_attachment("да", charset="koi8-r", filename="a.txt")
    message.add_attachment(letter("Earlier", "Forwarded words"))
    outcome = read(bytes(message))
    assert outcome.text.startswith("From: Zoë <zoe@example.org>\nSubject: Grüße\n\nSee attached.")
    assert "[attachment 1: Brief ü.docx]\n\nIn the file\n\n[attachment 2: a.txt]\n\nда" in outcome.text
    assert outcome.text.endswith("Subject: Earlier\n\nForwarded words")
    assert outcome.gaps == ()


def test_an_unread_attachment_is_a_gap_that_does_not_quote_its_name():
    message = letter()
    message.add_attachment(b"ID3\3\0" + bytes(99), "audio", "mpeg", filename="private.mp3")
    assert gaps(read(bytes(message))) == [("unsupported", "attachment 1 (audio/mpeg)")]


@pytest.mark.parametrize(
    ("html", "ending"), [("<p>See <b>attached</b>.", ""), ("<p>Only here", "\n\nOnly here")]
)
def test_an_alternative_is_read_only_if_it_says_more(html, ending):
    message = letter()
    message.add_alternative(html, subtype="html")
    assert read(bytes(message)).text.endswith(f"Grüße\n\nSee attached.{ending}")


@pytest.mark.parametrize(
    ("rest", "ending"),
    [
        (b"Content-Transfer-Encoding: base64 \n\nSGVsbG8=", "Hello"),
        (b"Content-Type: text/plain; charset=unknown-8bit\n\ncaf\xe9", "café"),
        (b"Content-Type: text/plain; format=flowed\n\none \nline", "one line"),
        (b"Cc: Z\xc3\xb6e =?bad?b?*?=\n\nHello", "Hello"),
        (b"Content-Type: text/plain; name*=ut\x9af''a.txt\n\nHello", "Hello"),
        (b"Content-Type: text/plain; name*=a; name*0=b\n\nHello", "Hello"),
        (b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\nVG86IGEKCkhlbGxv\n", "Hello"),
    ],
)
def test_mail_as_careless_programs_write_it_is_read(rest, ending):
    outcome = read(b"Subject: Hi\n" + rest, "a.eml")
    assert (outcome.text.endswith(ending), outcome.gaps) == (True, ())


def test_an_encrypted_or_truncated_body_is_a_gap():
    encrypted = b"Subject: Hi\nContent-Type: application/pkcs7-mime\n\nAAAA"
    assert gaps(read(encrypted, "a.eml")) == [("encrypted", "message")]
    message = letter()
    message.add_attachment("More text " * 30)
    assert ("corrupt", "message") in gaps(read(bytes(message)[:-90]))


def test_every_message_of_a_mailbox_is_read():
    box = b"".join(
        b"From zoe Mon Jan  5 10:00:00 2026\n%b\n" % bytes(letter(body=body)) for body in ("One", "Two")
    )
    assert [(label, text[-3:]) for _, label, text in sections(read(box))] == [
        ("message 1", "One"),
        ("message 2", "Two"),
    ]


@pytest.mark.parametrize(
    "forwarded", [b"U3ViamVjdDogSW5uZXI=\xff", b"Subject: Inner"], ids=["stray byte", "plain"]
)
def test_a_forwarded_message_said_to_be_base64_is_read(forwarded):
    wrapper = b"From: a\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    assert read(wrapper + forwarded, "a.eml").text == "From: a\n\nSubject: Inner"
