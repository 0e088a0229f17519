import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

import coreftree
from coreftree.formats.json.format import record

TEXT = "Marta Kowal runs a factory. She founded it in 2004."
JSON = {"Content-Type": "application/json"}


def places(result):
    return record(result.document, tokens=False)["chains"]


@pytest.fixture
def post(service):
    return lambda path="/resolve", **body: service.client.post(path, json=body)


def test_the_answer_is_the_record_of_the_command(post, cli, tmp_path):
    page = f"<p>😀 {TEXT}</p>"
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": 7, "text": page}))
    flags = "--markup html --rewrite --entities --explain --chunk-size 30 --threshold 0.2 -m en-fast"
    expected = json.loads(cli("resolve", tmp_path / "in.jsonl", *flags.split()).out)
    options = {"rewrite": True, "entities": True, "explain": True, "chunk_size": 30, "threshold": 0.2}
    assert post(id=7, text=page, markup="html", **options).json() == expected
    assert expected["chains"]


def test_turns_known_entities_and_a_named_model(post):
    turns = [{"speaker": "Ben Ek", "text": "I met Berg."}]
    known = [{"name": "Greta Berg", "aliases": ["Berg"], "id": "p1"}]
    answer = post(turns=turns, known=known, speakers=True, entities=True).json()
    assert answer["rewritten"].startswith("Ben Ek met")
    assert "p1" in [entity.get("id") for entity in answer["entities"]]
    assert post(text=TEXT, model="sieves").json()["chains"] == places(coreftree.load("sieves")(TEXT))
    assert post(text="").json()["chains"] == []


def test_a_follow_up_is_made_to_stand_alone(post):
    messages = [{"role": "user", "content": text} for text in ("Who is Marta Kowal?", "Where does she work?")]
    answer = post("/standalone", messages=messages).json()
    assert answer["rewritten"] == coreftree.load("en-fast").standalone(messages)
    assert [edit["replacement"] for edit in answer["edits"]] == ["Marta Kowal"]


def test_linked_entities_keep_their_ids_when_given_back(post):
    texts = [TEXT, "Marta Kowal sold her factory to Norvale Inc."]
    entities = post("/link", texts=texts).json()["entities"]
    assert entities == [entity.to_dict() for entity in coreftree.link(coreftree.load("en-fast").pipe(texts))]
    again = post("/link", texts=["Nils Ek left Oslo.", *texts], known=entities).json()["entities"]
    assert entities and {each["id"] for each in entities} < {each["id"] for each in again}


def test_clients_at_once_each_get_their_own_answer(post):
    bodies = [{"text": f"{TEXT} Day {n}.", "markup": "rtf" if n == 5 else None} for n in range(16)]
    with ThreadPoolExecutor(8) as clients:
        responses = list(clients.map(lambda body: post(**body), bodies))
    assert responses.pop(5).status_code == 422 and bodies.pop(5)
    resolver = coreftree.load("en-fast")
    assert [(each.json()["text"], each.json()["chains"]) for each in responses] == [
        (body["text"], places(resolver(body["text"]))) for body in bodies
    ]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("/resolve", b"{}", 'either "text" or "turns"'),
        ("/resolve", b"", "not a JSON object"),
        ("/resolve", b"[1]", "not a JSON object"),
        ("/resolve", b'{"text": "cut', "not valid JSON"),
        ("/resolve", b'{"text": "caf\xe9"}', "cannot be read as JSON"),
        pytest.param("/resolve", b"[" * 50_000, "cannot be read as JSON", id="deep"),
        ("/resolve", b'{"text": 5}', "text: input should be a valid string"),
        ("/resolve", b'{"text": "Hi.", "threshold": NaN}', "threshold"),
        ("/resolve", b'{"text": "Hi.", "path": "a.txt"}', "no field 'path'"),
        ("/resolve", b'{"text": "Hi.", "model": "en"}', "no model 'en'"),
        ("/resolve", b'{"text": "Hi.", "model": "./en-fast.coreftree"}', "no model './en-fast"),
        ("/resolve", b'{"text": "Hi.", "known": [{"id": 1}]}', "known entity 1 has no name"),
        ("/link", b'{"texts": "Hi."}', "texts: input should be a valid list"),
        ("/standalone", b'{"messages": []}', "there is no message"),
    ],
)
def test_bad_input_gets_a_cause_and_a_remedy(service, path, content, cause):
    response = service.client.post(path, content=content, headers=JSON)
    assert response.status_code == 422
    assert cause in response.json()["cause"] and response.json()["remedy"]


def test_json_that_is_sent_as_a_form_is_blamed_on_its_header(service):
    """This is what `curl -d` sends."""
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    response = service.client.post("/resolve", content=b'{"text": "Hi."}', headers=headers)
    assert response.status_code == 422 and "Content-Type" in response.json()["cause"]


def test_a_large_request_is_refused_from_its_headers(service):
    head = f"POST /resolve HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {service.token}\r\n"
    with socket.create_connection(("127.0.0.1", service.client.base_url.port), timeout=240) as connection:
        connection.sendall(f"{head}Content-Length: 100001\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_so_is_one_in_chunks_once_it_passes_the_limit(service):
    response = service.client.post("/resolve", content=iter([b" " * 60_000] * 2), headers=JSON)
    assert response.status_code == 413 and "100,000 bytes" in response.json()["cause"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "other.test"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Host": "coref.test", "Origin": "https://coref.test"}, 200),
    ],
)
def test_the_token_the_host_and_the_origin_are_checked(service, headers, status):
    assert service.client.post("/resolve", json={"text": "Hi."}, headers=headers).status_code == status


def test_health_needs_no_token(service):
    answer = service.client.get("/health", headers={"Authorization": ""}).json()
    assert answer == {"status": "ok", "version": coreftree.__version__, "models": ["en-fast", "sieves"]}


def test_a_warning_goes_to_the_client_and_no_text_to_the_log(service, post):
    assert post(text="<p>Zebulon left.<script>", markup="html").json()["warnings"]
    assert post(text="Hi.", markup="Zebulon").status_code == 422
    assert service.client.get("/resolve?text=Zebulon").status_code == 405
    assert "Zebulon" not in service.log.read_text()


def test_a_busy_port_is_one_message(service, refused):
    assert "cannot listen on 127.0.0.1" in refused("serve", "--port", service.client.base_url.port)
