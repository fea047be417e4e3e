"""The workbench's server, without a browser."""

import json
import shlex
import signal
import socket
import subprocess
import sys
from io import BytesIO
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest

import tilewright as tw
from tilewright.cli.workbench import uploads
from tilewright.cli.workbench.requests import Solving
from tilewright.cli.workbench.searches import Searches
from tilewright.runtime.limits import Limit

SMALL = {"size": "3x2", "border": "open"}
ENDLESS = {"keys": {"tiles": "random:12x12:labels=9", "size": "12x12"}, "time_limit": 250}
OUTSIDE = "not among the files"


@pytest.fixture(scope="module")
def knots(tmp_path_factory):
    """A user's own set, as a folder."""
    folder = tw.export_set(tw.load_set("knots"), tmp_path_factory.mktemp("own") / "rope").parent
    return folder, {f"rope/{file.name}": file.read_bytes() for file in folder.iterdir()}


def test_only_its_own_page_is_answered(client):
    own = urlsplit(client.address)
    assert own.hostname == "127.0.0.1"
    assert client.send("").status == client.send("api/start", "{}", {"Origin": f"http://{own.netloc}"}).status == 200
    assert client.send("", headers={"Host": f"localhost:{own.port}"}).status == 200
    refused = [
        client.send("/"),
        client.send(f"{own.path[:-2]}/api/start", "{}"),
        client.send("", headers={"Host": f"other.test:{own.port}"}),
        client.send("api/start", "{}", {"Origin": "http://other.test"}),
        client.send("api/start", "{}", {"Origin": f"http://127.0.0.1:{own.port + 1}"}),
    ]
    assert [response.status for response in refused] == [403] * len(refused)
    assert client.send("cli/workbench/page/../server.py").status == 404


def test_the_page_can_name_no_file_and_no_strategy_of_its_own(client, knots, tmp_path):
    tw.solve(**SMALL).save(answer := tmp_path / "answer.json")
    for keys in ({"tiles": str(knots[0])}, {"start": str(answer)}, {"beside": [f"west={answer}"]}):
        assert OUTSIDE in client.solve(SMALL | keys)["error"]
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "unknown strategy" in client.call("play", keys=SMALL, game={}, strategy=f"{tmp_path}/mine.py:f")["error"]
    assert not (tmp_path / "ran").exists()
    board = client.solve(SMALL)["answer"]["board"]["id"]
    assert "unknown kind of file" in client.call("save", board=board, suffix="/../x.png")["error"]
    assert "unknown example" in client.call("example", name=str(answer))["error"]


def test_an_upload_can_name_no_file_outside_itself(client, knots):
    picture = knots[0] / "bend.png"
    image = f'<image source="{picture}" width="9" height="9"/>'
    wang = '<wangcolor name="a" color="#ff0000"/><wangtile tileid="0" wangid="1,0,1,0,1,0,1,0"/>'
    image += f'<wangsets><wangset name="w" type="edge">{wang}</wangset></wangsets>'
    files = {
        "question.toml": f'tiles = "{knots[0]}"\nsize = "2x2"',
        "start.toml": f'size = "2x2"\nstart = "{picture}"',
        "tileset.toml": f'sheet = "{picture}"\ntile_size = 9',
        "tiled.tsx": f'<tileset name="t" tilewidth="9" tileheight="9" tilecount="1" columns="1">{image}</tileset>',
    }
    for name, text in files.items():
        opened = client.open({name: text.encode()})
        refusal = opened.get("error") or client.call("set", keys=opened["keys"]).get("error")
        assert OUTSIDE in refusal, name
    for name in ("../up.png", "/top.png", "a\\b.png", "a//b.png", "c:d.png"):
        assert "cannot be the name" in client.open({name: b""})["error"]


def test_bad_requests_and_large_ones_get_a_message(client, monkeypatch):
    assert "cannot be read" in json.load(client.send("api/set", "{"))["error"]
    assert client.solve({"size": "513x512"})["error"].startswith("size: 262,656 cells in the workbench")
    assert (
        client.solve(SMALL | {"closed": ["citty"]})["error"] == "closed: unknown terrain 'citty'; did you mean 'city'?"
    )
    assert "no oriented tile" in client.call("play", keys=SMALL, game={"moves": [[1, 1, 999]]})["error"]
    monkeypatch.setattr(uploads, "UPLOAD_BYTES", Limit(3, "bytes"))
    assert "the limit is 3" in client.open({"a.txt": b"a a a a"})["error"]


def test_the_command_gives_the_board_that_is_shown(client, cli):
    shown = client.solve({"size": "5x4", "pins": ["2,2=D:1"]}, seed=3)
    _, content = client.download("save", board=shown["answer"]["board"]["id"], suffix=".json")
    ran = cli(*shlex.split(shown["question"]["command"])[1:], "--json")
    assert ran.json["placements"] == json.loads(content)["placements"]


def test_the_command_starts_from_the_hint_that_is_saved_for_it(client, cli, tmp_path):
    keys = {"tiles": "base", "shape": ".###./.###./.###./.....", "border": "open"}
    hint = client.call("keep", board=client.solve(keys, seed=5)["answer"]["board"]["id"])
    shown = client.solve(keys := keys | {"hint": hint})
    name, content = client.download("save-hint", keys=keys)
    (tmp_path / name).write_bytes(content)
    _, answer = client.download("save", board=shown["answer"]["board"]["id"], suffix=".json")
    ran = cli(*shlex.split(shown["question"]["command"])[1:], "--json").json
    assert (ran["engine"], ran["placements"]) == ("hint", json.loads(answer)["placements"])


def test_everything_that_is_saved_opens_again_with_its_own_set(client, knots):
    keys = client.open(knots[1])["keys"] | {"size": "3x3"}
    board = client.solve(keys, seed=1)["answer"]["board"]
    saved = dict(client.download("save", board=board["id"], suffix=suffix) for suffix in board["suffixes"])
    assert saved.pop("board.pdf").startswith(b"%PDF")
    for name, content in saved.items():
        archive = ZipFile(BytesIO(content)) if name.endswith(".zip") else None
        files = {each: archive.read(each) for each in archive.namelist()} if archive else {name: content}
        opened = client.open(files, keys)
        again = client.solve(opened["keys"], opened=opened["answer"])["answer"]["board"]
        assert (opened["keys"]["tiles"], again["cells"]) == (keys["tiles"], board["cells"]), name
    assert client.open(dict([client.download("save-question", keys=keys)]))["keys"].items() >= keys.items()


def test_an_answer_that_does_not_hold_is_not_shown(client):
    document = tw.solve(**SMALL).to_json()
    document["question"]["pins"] = ["0,0=C", "1,0=B"]
    assert (
        "answer.json: the answer does not hold" in client.open({"answer.json": json.dumps(document).encode()})["error"]
    )


def test_a_newer_question_cancels_the_older_once_no_page_watches_it():
    searches, question = Searches(), tw.ask(**ENDLESS["keys"])
    first, second, third = (Solving(**ENDLESS, seed=seed) for seed in range(3))
    with searches.watching(first, lambda: question) as watched:
        with searches.watching(second, lambda: question) as left:
            pass
        assert not left.cancel.is_set()
        with searches.watching(third, lambda: question) as latest:
            assert (watched.cancel.is_set(), left.cancel.is_set()) == (False, True)
    assert (watched.cancel.is_set(), latest.cancel.is_set()) == (True, False)
    searches.close()


def test_each_page_stops_its_own_search_which_is_then_remembered(client):
    own = client.events(**ENDLESS)
    next(own)
    assert client.solve(SMALL)["answer"]["status"] == "solved"
    client.call("stop", keys=SMALL)
    assert all("progress" in next(own) for _ in range(2))
    client.call("stop", **ENDLESS)
    stopped = next(event["answer"] for event in own if "answer" in event)
    assert client.solve(**ENDLESS)["answer"]["seconds"] == stopped["seconds"]


@pytest.mark.parametrize("size", ["5x5", "any"])
def test_a_saved_game_goes_on_where_it_was_left_and_serves_as_a_board(client, size, tmp_path):
    keys, played = {"size": size, "no_loops": ["road"]}, {"seed": 2, "closing": "avoid", "moves": []}
    for _ in range(4):
        game = client.call("play", keys=keys, game=played, strategy="first")
        played["moves"] = [[move["x"], move["y"], move["tile"]] for move in game["moves"]]
    name, content = client.download("save", board=game["board"]["id"], suffix=".json")
    opened = client.open({name: content})
    assert (name, opened["game"], opened["keys"]["no_loops"]) == ("game.json", played, ["road"])
    assert client.call("play", keys=opened["keys"], game=opened["game"])["board"]["cells"] == game["board"]["cells"]
    (tmp_path / name).write_bytes(content)
    assert len(tw.load_board(tmp_path / name)) == 5


def test_the_command_prints_its_address_first_and_ends_on_ctrl_c(client):
    command = [sys.executable, "-m", "tilewright", "explore", "largest-city", "--size", "4x4", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            first = type(client)(server.stdout.readline().strip()).call("start")["first"]
        finally:
            server.send_signal(signal.SIGINT)
    assert first["keys"] == {"size": "4x4", "border": "open", "maximize": "largest:city"}
    assert server.returncode == 0


def test_a_port_in_use_or_a_bad_question_is_refused_before_anything_is_served(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = cli("explore", "--no-browser", "--port", taken.getsockname()[1])
    assert (busy.code, busy.out, "cannot be used" in busy.err) == (2, "", True)
    assert "did you mean 'rectangle'" in cli("explore", "rectangel", "--no-browser").err
