from concurrent.futures import ThreadPoolExecutor

import pytest
from brute_force import BruteForce

import tilewright
from tilewright import compare, compare_games, play_games
from tilewright.puzzles.rules.order import Order
from tilewright.puzzles.rules.pins import TilePin

FEW = dict.fromkeys("ABCFGHIJKLMOPQRSTWX", 0) | {"D": 2, "E": 2, "N": 1, "U": 1, "V": 1}


def after(question, moves):
    rest = (Order(each.draws[len(moves) :]) for each in question.rules_of(Order))
    return question.without(Order).with_rules(*map(TilePin.of, moves), *rest)


@pytest.mark.parametrize("same_order", [False, True])
@pytest.mark.parametrize("goal", ["tiles", "largest:road", "closed:city"])
def test_optimum_and_turning_point_agree_with_brute_force(goal, same_order):
    def best(question):
        referee = BruteForce(question)
        return max(map(referee.value, referee.tilings()))

    for seed in range(3):
        result = compare(
            size="2x2",
            border="open",
            counts=FEW,
            maximize=goal,
            same_order=same_order,
            seed=seed,
            turning_point_limit=60,
        )
        question, moves = result.exact.question, result.game.placements[1:]
        assert (result.exact.status, result.exact.value) == ("optimal", best(question))
        assert tilewright.verify(result.greedy).checked
        assert (result.turning_point is None) == (result.gap == 0)
        if result.gap:
            point = result.turning_point
            made, lost = moves[: point.move - 1], moves[point.move - 1]
            assert best(after(question, made)) == result.exact.value > best(after(question, [*made, lost]))
            assert best(after(question, [*made, point.instead])) == result.exact.value
            assert point.forced == (point.instead.tile != lost.tile)


def test_the_draw_is_blamed_only_if_no_placement_of_the_tile_holds():
    # In one column each tile has one cell to go to. A straight road carries the road on, and a crossing ends it.
    counts = dict.fromkeys("ABCEFGHIJKLMNOPQRSTVW", 0) | {"D": 1, "U": 3, "X": 1}
    keys = {"size": "1x4", "border": "open", "counts": counts, "pins": "0,0=D:0", "maximize": "largest:road"}
    results = [compare(**keys, seed=seed, turning_point_limit=60) for seed in range(4)]
    lost = [result for result in results if result.gap]
    assert lost
    for result in lost:
        point = result.turning_point
        assert (result.game.placements[point.move].tile, point.instead.tile, point.forced) == ("X", "U", True)
        assert "No placement of tile X would have held" in result.turning_point_in_words


def test_the_turning_point_of_the_rectangle_that_must_keep_a_hole():
    result = compare(size="9x8", strategy="avoid-holes", jobs=1, turning_point_limit=120)
    point, moves = result.turning_point, result.game.placements[1:]
    assert (result.exact.value, point.instead.tile) == (71, moves[point.move - 1].tile)
    assert point.instead != moves[point.move - 1]


def test_the_first_dead_hole_loses_a_large_frame():
    result = compare(tiles="base*4", size="16x16", border="open", seed=1, jobs=1, turning_point_limit=120)
    move = result.turning_point.move

    def dead_holes(moves):
        board = tilewright.Board.of(result.game.board.tileset, result.game.placements[: 1 + moves], (16, 16))
        return [each for each in tilewright.inspect(board).openings if not each.fits]

    assert (result.exact.value, len(dead_holes(move - 1))) == (256, 0)
    assert dead_holes(move)


def test_the_open_rectangle():
    result = compare(size="9x8", border="open", turning_point_limit=0)
    assert (result.exact.value, result.gap) == (72, 72 - result.game.placed)
    assert (4, 4, "D", 0) in result.greedy.placements
    assert (4, 4, "D", 0) in result.exact.placements


def test_the_exact_side_is_never_worse_even_with_no_time():
    result = compare(size="9x8", maximize="largest:city", time_limit=1e-6)
    assert (result.exact.status, result.gap) == ("solved", 0)


def test_the_same_order_is_kept_in_the_saved_answer(tmp_path):
    result = compare(size="5x5", border="open", same_order=True, seed=1, turning_point_limit=0)
    drawn = [each.tile for each in result.game.placements]
    assert [each.tile for each in result.exact.placements][: len(drawn)] == drawn
    result.exact.save(tmp_path / "exact.json")
    assert tilewright.verify(tmp_path / "exact.json").checked


def test_greedy_play_keeps_tiles_apart():
    assert compare(size="4x4", border="open", apart="type:diagonal,shield", turning_point_limit=0).exact.value == 16


@pytest.mark.parametrize(
    "keys",
    [
        {"closed": "city"},
        {"connected": "road"},
        {"use_all": True},
        {"size": "any"},
        {"pins": "0,0=B"},
        {"minimize": "open-sides"},
    ],
)
def test_what_greedy_play_cannot_honour_is_refused(keys):
    with pytest.raises(tilewright.InputError, match="cannot honour"):
        compare(**{"size": "4x4"} | keys)


def test_batches_depend_on_the_seed_alone():
    alone = play_games(120, jobs=1, max_tiles=20)
    with ThreadPoolExecutor(3) as threads:
        assert alone.records == play_games(120, executor=threads, max_tiles=20).records
    assert alone.records == play_games(120, jobs=2, max_tiles=20).records
    assert alone.figures != play_games(120, seed=1, max_tiles=20).figures
    assert (
        tilewright.play(seed=alone.records[7].seed, max_tiles=20).largest["road"]
        == alone.records[7].figures["largest:road"]
    )


def test_the_strategies_beat_chance():
    random, large = (play_games(100, strategy=name, jobs=1).figures for name in ("random", "large"))
    for figure in ("largest:city", "largest:road"):
        assert large[figure].ci95[0] > random[figure].ci95[1]
    careless, careful = (
        play_games(40, "base", size="9x8", strategy=name).figures["placed"] for name in ("random", "avoid-holes")
    )
    assert careful.ci95[0] > careless.ci95[1]


@pytest.mark.parametrize("same_order", [False, True])
def test_a_batch_of_comparisons(same_order):
    batch = compare_games(6, size="3x3", border="open", same_order=same_order, jobs=1)
    assert batch.figures["gap"].mean == pytest.approx(batch.figures["exact"].mean - batch.figures["placed"].mean)
    assert (batch.figures["gap"].min >= 0, batch.figures["proved"].min) == (True, 1)
