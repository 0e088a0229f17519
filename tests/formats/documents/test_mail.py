from base64 import b64encode
from email.message import EmailMessage

import pytest

from coreftree import CoreftreeError, CoreftreeWarning, read


@pytest.fixture
def mail(tmp_path):
    def save(body, name="mail.eml", attach=False, **options):
        message = EmailMessage()
        message["From"], message["Subject"] = '"Berg, Zoë" <zoe@example.org>', "The keys"
        message.set_content(body, **options)
        if attach:
            message.add_attachment(b"x", maintype="image", subtype="png", filename="map.png")
        (tmp_path / name).write_bytes(message.as_bytes())
        return tmp_path / name

    return save


def turns(path):
    structure = read(path)[0].structure
    return [(t.speaker, " ".join(structure.prose_between(t.start, t.end).split())) for t in structure.turns]


@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "latin-1"])
def test_the_body_is_decoded_and_said_by_the_sender(mail, cte, charset):
    path = mail("I met René.\n", cte=cte, charset=charset)
    [document] = read(path)
    assert (document.text, document.meta["subject"]) == ("I met René.\n", "The keys")
    assert turns(path) == [("Zoë Berg", "I met René.")]


@pytest.mark.parametrize(
    "body",
    [
        "I will.\n\nOn Mon, 3 Jun 2024 at 09:14, Nils Holm <\nnils@example.org> wrote:\n"
        "> Will you\n> come?\n>\n> On 6/2/24 8:00 AM, Ida wrote:\n>> I am here.\n",
        "I will.\n\n-----Original Message-----\nFrom: Holm, Nils\nSent: Monday\nTo: Zoe\nSubject: x\n\n"
        "Will you come?\n\nFrom: Ida [mailto:ida@example.org]\nSent: Sunday\n\nI am here.\n",
        "<div>I will.</div><div>On Monday, Nils Holm &lt;n@example.org&gt; wrote:</div><blockquote>Will you "
        "come?<br>Ida wrote:<blockquote>I am here.</blockquote></blockquote>",
    ],
)
def test_each_quoted_reply_has_its_own_speaker(mail, body):
    path = mail(body, subtype="html" if body.startswith("<") else "plain")
    assert turns(path) == [("Zoë Berg", "I will."), ("Nils Holm", "Will you come?"), ("Ida", "I am here.")]


def test_the_sender_speaks_again_between_quotations(mail):
    speakers = [name for name, _ in turns(mail("> One?\nYes.\n> Two?\nNo.\n", name="1702.host"))]
    assert speakers == ["Speaker 2", "Zoë Berg"] * 2


def test_a_mail_saved_as_a_text_file_keeps_its_text(mail):
    path = mail("Here.", name="mail.txt")
    assert read(path)[0].text == path.read_text()


def test_attachments_are_named(mail):
    with pytest.warns(CoreftreeWarning, match="map.png"):
        read(mail("Here.", attach=True))


@pytest.mark.parametrize(
    ("label", "data", "text"),
    [
        ("windows-874", b"\xca\xc1\xaa\xd2\xc2\x85", "สมชาย…"),
        ("ks_c_5601-1987", b"\xb1\xe8\x8c\x63", "김똠"),
        ("ISO-8859-8-I", b"\xe3\xe5\xe3", "דוד"),
        ("Shift_JIS", b"\xfb\xfc\x8b\xb4\x87\x40", "髙橋①"),
        ("gbk", b"\xe9\x46\x80\x81\x39\xee\x39", "镕€㐀"),
        ("gb2312", b"\xe9\x46", "镕"),
        ("utf-7", b"Zo+AOs-", "Zoë"),
    ],
)
def test_charsets_mean_what_mail_programs_mean_by_them(tmp_path, label, data, text):
    word = f"=?{label}?B?{b64encode(data.replace(bytes([0x80]), b'')).decode()}?="
    head = f"From: {word} <a@example.org>\nSubject: {word}\nContent-Type: text/plain; charset={label}\n\n"
    (tmp_path / "a.eml").write_bytes(head.encode() + data)
    assert turns(tmp_path) == [(text.replace("€", ""), text)]
    assert read(tmp_path)[0].meta["subject"] == text.replace("€", "")


def test_a_wrong_charset_is_refused(tmp_path):
    (tmp_path / "a.eml").write_bytes(b"From: a@example.org\n\nRen\xe9 left.")
    with pytest.raises(CoreftreeError, match="not valid utf-8"):
        read(tmp_path / "a.eml")


def test_each_mail_of_an_mbox_is_a_document_without_its_signature(tmp_path):
    one = (
        "From {0}@example.org Mon Jun  3 09:14:00 2024\nFrom: {0}\n\nI left.\nFrom now on.\n-- \n{0}, CEO\n\n"
    )
    (tmp_path / "in.mbox").write_text(one.format("Ida") + one.format("Nils"))
    found = [(d.id, d.structure.turns[0].speaker, d.structure.prose.split()) for d in read(tmp_path)]
    words = ["I", "left.", "From", "now", "on."]
    assert found == [("in", "Ida", words), ("in-2", "Nils", words)]


@pytest.mark.parametrize(
    ("envelope", "sender"),
    [
        ("From ida at example.org  Mon Jun  3 09:14:00 2024", "ida at example.org (Ida Holm)"),
        ("From ", '"Holm, Ida (Sales)" <ida@example.org>'),
        ("From - Mon Jun 03 09:14:00 2024", "=?utf-8?q?Ida_Holm?= <ida@example.org>"),
    ],
)
def test_the_mboxes_of_mailman_and_thunderbird(tmp_path, envelope, sender):
    (tmp_path / "in.mbox").write_text(f"{envelope}\nFrom: {sender}\n\nI left.\n>From here I walk.\n\n" * 2)
    assert len(read(tmp_path)) == 2
    assert turns(tmp_path) == [("Ida Holm", "I left. From here I walk.")]


def saved(folder, kind, *parts, sender="Ida"):
    body = "".join(f"--b\nContent-Type: {part}\n" for part in parts) + "--b--\n"
    text = f"From: {sender}\nContent-Type: multipart/{kind}; boundary=b\n\n{body}"
    (folder / "a.eml").write_bytes(text.encode("latin-1"))
    return folder / "a.eml"


@pytest.mark.parametrize("last", ["text/plain\n\nShe likes it.", "text/html\n\n<b>She</b> likes it."])
def test_a_body_that_a_picture_cuts_is_read_whole(tmp_path, last):
    parts = (
        "text/plain\n\nA<B drew this:",
        "image/png; name=map.png\n\nx",
        last,
        "message/rfc822\n\nTo: B\n\nHi",
    )
    with pytest.warns(CoreftreeWarning, match="map.png, one of the type message/rfc822"):
        assert turns(saved(tmp_path, "mixed", *parts)) == [("Ida", "A<B drew this: She likes it.")]


@pytest.mark.parametrize(
    ("plain", "expected"),
    [
        ("text/plain\n\n \n", "From the page."),
        ("text/plain\nContent-Transfer-Encoding: base64\n\nDQoNCg==\n", "From the page."),
        ("text/plain\nContent-Transfer-Encoding: quoted-printable\n\n=C2=A0=E2=80=8B=20\n", "From the page."),
        ("text/plain; charset=iso-8859-1\n\nShe\x92s here.", "She’s here."),
        ("text/plain; format=flowed; delsp=yes\n\nAsk Kowal \nski or  \nme.", "Ask Kowalski or me."),
    ],
)
def test_the_first_alternative_with_text_is_read(tmp_path, plain, expected):
    path = saved(
        tmp_path, "alternative", plain, "text/html\n\n<p>From the page.", sender='"Acme, Inc." <a@b>'
    )
    assert turns(path) == [("Acme, Inc.", expected)]
