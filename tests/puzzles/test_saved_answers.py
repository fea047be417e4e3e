"""Going on from a saved answer: as a board to change, and as a question."""

import shutil
from pathlib import Path

import pytest

import tilewright as tw

COURTYARD = "#####/#####/##.##/#####/#####"


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_an_erased_board_keeps_the_border_of_its_piece_list(cli, suffix):
    tiles = tw.load_set("random:4x4:labels=4").tiles
    Path("pieces.txt").write_text("\n".join(" ".join(tile.edges) for tile in tiles for _ in range(tile.count)))
    cli("solve", "--tiles", "pieces.txt", "-o", f"a{suffix}")
    again = tw.ask(tiles="pieces.txt", start=f"a{suffix}", erase="0,0,4x4")
    assert again.border == "0"
    assert tw.count(again).count == tw.count(tiles="pieces.txt").count


@pytest.mark.parametrize(
    "keys", [{"shape": COURTYARD}, {"size": "1x1", "border": "road"}, {"size": "4x4", "border": "wrap"}]
)
def test_an_erased_answer_keeps_its_frame_and_border(cli, keys):
    (answer := tw.solve(jobs=1, **keys)).save("a.json")
    for start in answer, "a.json":
        again = tw.ask(start=start, erase="0,0")
        assert (str(again.frame), again.border, again.wrap) == (
            str(answer.question.frame),
            answer.question.border,
            answer.question.wrap,
        )


def test_a_border_that_the_erased_board_breaks_is_left_open():
    nearest = tw.solve(size="1x2", pins="0,0=C", minimize="open-sides", jobs=1)
    assert tw.ask(start=nearest, erase="0,1").border is None


@pytest.fixture
def own_set(cli):
    cli("tiles", "knots", "--export", "own")
    Path("maps").mkdir()
    assert cli("solve", "--tiles", "own", "--size", "4x3", "--pin", "1,1=crossing", "-o", "maps/a.json").code == 0


def has_art(tileset):
    return all(tile.picture is not None for tile in tileset.tiles) and not tileset.notes


def test_a_saved_question_has_its_art(own_set):
    assert has_art(tw.ask("maps/a.json").tileset)


@pytest.mark.parametrize("folder", ["maps", ".."])
def test_the_art_is_found_from_another_folder(own_set, monkeypatch, folder):
    saved = Path("maps/a.json").absolute()
    monkeypatch.chdir(folder)
    assert has_art(tw.ask(saved).tileset)
    assert has_art(tw.load_board(saved).tileset)


@pytest.mark.parametrize("change", [lambda: shutil.rmtree("own"), lambda: Path("own/tileset.toml").write_text("")])
def test_a_saved_question_stays_the_same_when_its_set_changes(own_set, change):
    stored = tw.load_answer("maps/a.json").to_json()["question"]
    change()
    question = tw.ask("maps/a.json")
    assert "triangles" in question.tileset.notes[0]
    assert tw.Answer(question, "unknown", "").to_json()["question"] == stored


def test_options_win_over_a_saved_question(own_set):
    keys = tw.question_keys(tw.ask("maps/a.json", size="5x5", connected="strand"))
    assert (keys["tiles"], keys["size"], keys["pins"], keys["connected"]) == (
        "own",
        "5x5",
        ["1,1=crossing"],
        ["strand"],
    )


def test_an_answer_can_be_its_own_hint(own_set):
    answer = tw.solve("maps/a.json", hint="maps/a.json")
    assert (answer.engine, answer.placements) == ("hint", tw.load_answer("maps/a.json").placements)


def test_another_objective_drops_the_options_of_the_saved_one(cli):
    cli("solve", "--size", "2x1", "--border", "open", "--maximize", "score", "--followers", 1, "-o", "a.json")
    assert str(tw.ask("a.json", minimize="tiles").objective) == "tiles"
    assert tw.ask("a.json", size="1x2").objective.followers == 1
