"""Configs as users write them, and as they get them wrong."""

import codecs
import json
from pathlib import Path

import pytest
from conftest import CONFIGS
from hypothesis import given, settings
from hypothesis import strategies as st

import harlcli
from harlcli.config import document
from harlcli.config.json_schema import json_schema
from harlcli.errors import InputError
from harlcli.jit.struct import TooLargeError, zeros

CAR = "scenario: mountain_car\n"
SHIPPED = CONFIGS / "mcar_backward.yaml"


@pytest.fixture
def load(tmp_path):
    def resolved(text, *overrides, **others):
        for name, content in {"c.yaml": text, **others}.items():
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        return harlcli.check(tmp_path / "c.yaml", overrides).config

    return resolved


def test_numbers_in_every_spelling(load):
    config = load(
        CAR
        + "steps: 1e5\ntrials: 1_000\nseed: 010\n"
        + "algorithm: {alpha: 1e-3, gamma: .5, epsilon: '0.1'}"
    )
    assert (config["steps"], config["trials"], config["seed"]) == (100_000, 1000, 10)
    assert [config["algorithm"][key] for key in ("alpha", "gamma", "epsilon")] == [0.001, 0.5, 0.1]
    assert "episodes" not in config


def test_core_tags(load):
    tagged = load(
        "scenario: !!map {name: !!str maze, start: !!seq [!!int '1', !!int 0x2]}\n"
        "steps: !!float 1.2e4\nname: !!str 1.10\nheuristic: !!null\n"
        "algorithm: {gamma: !!float 1, carry_traces: !!bool 'true'}"
    )
    assert tagged["steps"] == 12_000
    assert tagged == load(
        "scenario: {name: maze, start: [1, 2]}\nsteps: 12000\nname: '1.10'\n"
        "algorithm: {gamma: 1.0, carry_traces: true}"
    )


@pytest.mark.parametrize(
    "value",
    ["!!int 1.5", "!!float fast", "!!bool 1", "!!null 0", "!!seq {}", "!!map 3", "!!str []"],
)
def test_a_value_that_does_not_fit_its_tag(load, value):
    with pytest.raises(InputError, match=f"c.yaml:2: .* is tagged {value.split()[0]}, but is not"):
        load(f"{CAR}steps: {value}")


@pytest.mark.parametrize("symbol", ["w", "t", "W", "é", "ß"])
def test_a_strange_character_in_a_maze_is_quoted_as_written(load, symbol):
    with pytest.raises(InputError, match=f"m:2: '{symbol}' in column 2"):
        load("scenario: {name: maze, layout: m}", m=f"s..\n.{symbol}g")


@pytest.mark.parametrize("size", [2**70, 10**300, 10**5000], ids=["2^70", "10^300", "10^5000"])
def test_a_huge_size_gets_a_short_figure(size):
    with pytest.raises(TooLargeError, match=r"^needs at least 10\^\d+ GiB; the limit"):
        zeros(size)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings(load, encoding, newline):
    text = f"# SARSA(λ){newline}name: é{newline}scenario:{newline}  name: maze{newline}"
    mark = codecs.BOM_UTF16_BE if encoding == "utf-16-be" else b""
    assert load(mark + text.encode(encoding)) == load("name: é\nscenario: maze")


@pytest.mark.parametrize("name", ["2024", "1.10", "no", "1e3", "2024-01-02", "007"])
def test_a_name_stays_as_spelled(load, name):
    assert load(f"{CAR}name: {name}")["name"] == name
    assert load(document.dump(load(f"{CAR}name: {name}")))["name"] == name


@pytest.mark.parametrize("off", ["none", "None", "null", "off", ""])
def test_bare_names(load, off):
    config = load(f"scenario: Mountain-Car\nheuristic: {off}\nalgorithm: Q learning")
    assert [config[b]["name"] for b in ("scenario", "heuristic", "algorithm")] == [
        "mountain_car",
        "none",
        "q_learning",
    ]


def test_merges_and_dotted_keys(load):
    text = CAR + "algorithm:\n  <<: {alpha: 0.2, gamma: 0.3}\n  alpha: 0.1\nalgorithm.lambda: 0.4\n"
    assert [load(text)["algorithm"][key] for key in ("alpha", "gamma", "lambda")] == [0.1, 0.3, 0.4]


class TestLayering:
    def test_a_child_inherits_all_but_the_name(self, load):
        config = load(f"extends: {SHIPPED}\nheuristic: {{psi: 0.2}}")
        assert (config["name"], config["heuristic"]["psi"], config["heuristic"]["rho"]) == (
            "c",
            0.2,
            0.99,
        )

    @pytest.mark.parametrize("order", [1, -1])
    def test_a_renamed_block_starts_afresh(self, load, order):
        config = load(
            f"extends: {SHIPPED}", *["heuristic.psi=0.7", "heuristic.name=static"][::order]
        )
        assert config["heuristic"] == {"name": "static", "psi": 0.7, "eta": 1, "beta": 1}

    def test_learners_that_share_their_settings_keep_them(self, load):
        config = load(f"extends: {CONFIGS / 'maze_sarsa.yaml'}", "algorithm.name=q_learning")
        assert config["algorithm"]["alpha"] == 0.1

    def test_one_budget_replaces_the_other(self, load):
        assert "episodes" not in load(f"extends: {SHIPPED}", "steps=500")

    def test_a_constant_becomes_the_start_of_a_schedule(self, load):
        assert (
            load(f"extends: {SHIPPED}", "algorithm.epsilon.decay=0.9")["algorithm"]["epsilon"][
                "start"
            ]
            == 0.025
        )

    def test_paths_are_relative_to_the_file_that_names_them(self, load, tmp_path):
        (tmp_path / "sub").mkdir()
        files = {"sub/base.yaml": "scenario: {name: maze, layout: m.txt}", "sub/m.txt": "S.G"}
        assert (
            load("extends: sub/base.yaml", **files)["scenario"]["layout"] == tmp_path / "sub/m.txt"
        )

    def test_overrides_as_a_dict(self):
        assert harlcli.check(SHIPPED, {"heuristic.psi": 0.5}).config["heuristic"]["psi"] == 0.5


LAUGHS = "a: &a [1,1,1,1,1,1,1,1,1]\n" + "".join(
    f"{new}: &{new} [{', '.join(['*' + old] * 9)}]\n"
    for old, new in zip("abcdefghij", "bcdefghijk", strict=True)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CAR + "algorithm:\n  lamda: 0.5",
            "c.yaml:3: algorithm.lamda: unknown key; did you mean 'lambda'?",
        ),
        (
            "scenario: mountaincar",
            "c.yaml:1: scenario.name: 'mountaincar' is not known; did you mean 'mountain_car'?",
        ),
        (
            CAR + "algorithm: {}\nalgorithm: {}",
            "c.yaml:3: algorithm: is given twice; it is also on line 2",
        ),
        (
            CAR + "algorithm: {alpha: 1}\nalgorithm.alpha: 2",
            "c.yaml:3: algorithm.alpha: is given twice",
        ),
        (CAR + "algorithm:\n  alpha: .nan", "c.yaml:3: algorithm.alpha: must be"),
        (CAR + "heuristic: {name: static, psi: .inf}", "c.yaml:2: heuristic.psi: must be"),
        (CAR + "trials: true", "c.yaml:2: trials: must be a number, not true"),
        (CAR + "trials: 2.5", "c.yaml:2: trials: must be a valid integer"),
        (CAR + "algorithm:\n  alpha: 0,5", "write decimals with a point"),
        (
            CAR + "tiling:\n  tiles:\n  - 4\n  - 0",
            "c.yaml:5: tiling.tiles[1]: must be greater than or equal to 1",
        ),
        (
            CAR + "tiling:\n  tiles: [10, 10, 10]",
            "c.yaml:3: tiling.tiles: has 3 entries, but the state has 2",
        ),
        ("", "c.yaml:1: is empty"),
        ("- a\n- b", "c.yaml:1: must be a block"),
        ("seed: 1", "scenario: is required"),
        ("scenario:\n\tname: maze", "c.yaml:2: YAML does not allow a tab"),
        ("# caf\xe9\nscenario: maze".encode("latin-1"), "save it as UTF-8"),
        (CAR + "---\n" + CAR, "c.yaml:3: a second YAML document"),
        ("extends: c.yaml", "c.yaml:1: extends: goes in a circle"),
        ("extends: nowhere.yaml", "c.yaml:1: extends: there is no file"),
        ("a: &a [*a]", "refers to itself"),
        pytest.param(LAUGHS, "the limit is 100,000", id="laughs"),
        pytest.param("a: " + "[" * 50_000, "nested more than 20 deep", id="deep"),
        pytest.param("#" * 300_000, "larger than the limit", id="long"),
        ("scenario: !!python/object:os.system x", "not supported"),
        (CAR + "tiling: {tiles: 100000, layers: 100}", "c.yaml:2: tiling: one of its tables needs"),
        ("scenario: acrobot\ntiling: {tiles: 100000}", "GiB; the limit is 2 GiB"),
        (
            "scenario: {name: grid, size: 100000}",
            "scenario.size: must be less than or equal to 1024",
        ),
        (CAR + "trials: 1e12", "c.yaml:2: trials: must be less than or equal to 1000000"),
        (CAR + "trials: 1e6\nepisodes: 1e6", "1,000,000,000,000 episodes in all; the limit"),
        (CAR + "steps: 10\nepisodes: 10", "not both"),
        (CAR + "algorithm: ahc", "needs a grid or a maze"),
        (
            "scenario: grid\nalgorithm: ahc\nheuristic: static",
            "c.yaml:3: heuristic: `ahc` has no action values",
        ),
        (CAR + "tiling: tabular", "`tabular` needs bounded whole numbers"),
        (CAR + "algorithm: {traces: none, carry_traces: true}", "no traces to carry"),
        (
            CAR + "heuristic: {name: pheromone, apply: shaping, strategy: forward}",
            "`apply: shaping` gives none",
        ),
        ("scenario: acrobot\nheuristic: static", "c.yaml:2: heuristic.name: only the cars"),
        ("scenario: {name: maze, size: 5, goal: [5, 1]}", "scenario.goal: [5, 1] is outside"),
    ],
)
def test_mistakes(load, text, message):
    with pytest.raises(InputError) as refusal:
        load(text)
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_mistake_in_a_parent_or_an_override_is_placed_there(load):
    with pytest.raises(InputError, match=r"base\.yaml:2: trials"):
        load("extends: base.yaml", **{"base.yaml": CAR + "trials: 0"})
    with pytest.raises(InputError, match="override trials=0: trials"):
        load(CAR, "trials=0")


def test_a_folder_is_not_a_config(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        harlcli.check(tmp_path)


class TestMazeFiles:
    CONFIG = "scenario: {name: maze, layout: m.txt}"

    @pytest.mark.parametrize(
        "drawing",
        [
            b"\xef\xbb\xbfS.#\r\n..G\r\n",
            "S.#\n..G".encode("utf-16"),
            b"\n  s.#  \n  ..g\n\n",
            b"S.#\r..G",
        ],
    )
    def test_as_users_save_them(self, tmp_path, drawing):
        from harlcli.runner.assembly import assemble

        (tmp_path / "m.txt").write_bytes(drawing)
        plan = harlcli.check({"scenario": {"name": "maze", "layout": tmp_path / "m.txt"}}).plan
        assert assemble(plan.job).state_dict()["terrain"].tolist() == [[0, 0, -1], [0, 0, 1]]

    @pytest.mark.parametrize(
        ("drawing", "message"),
        [
            ("S..\n..\n..G", "m.txt:2: has 2 cells, but the first row has 3"),
            ("S..\n...", "m.txt:1-2: the maze has no goal"),
            ("\n..#G\n.S#.", "m.txt:3: no way leads from the start in column 2"),
            ("S..\n.?G", "m.txt:2: '?' in column 2"),
            ("", "m.txt:1: is empty"),
            pytest.param("S" + "." * 2000 + "G", "the limit is 1,024", id="wide"),
        ],
    )
    def test_mistakes(self, load, drawing, message):
        with pytest.raises(InputError) as refusal:
            load(self.CONFIG, **{"m.txt": drawing})
        assert message in str(refusal.value)


SCHEMA = json_schema()
KEYS = sorted({key for model in (SCHEMA, *SCHEMA["$defs"].values()) for key in model["properties"]})
WORDS = [
    *KEYS,
    "maze",
    "grid",
    "ahc",
    "saved",
    "pheromone",
    "custom",
    "tabular",
    "none",
    ".",
    "..",
    "~",
    "<<",
]
scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-2, 12),
    st.integers(),
    st.floats(),
    st.sampled_from(WORDS),
    st.text(max_size=5),
)
dotted = st.lists(st.sampled_from(KEYS), min_size=1, max_size=3).map(".".join)
real_keys = st.sampled_from(
    [
        f"{block}.{key}"
        for block in ("scenario", "algorithm", "tiling", "heuristic", "sweep")
        for key in KEYS
    ]
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(dotted, inner, max_size=3),
    max_leaves=6,
)


def accepted_or_refused(config, overrides=()):
    try:
        checked = harlcli.check(config, overrides)
    except InputError as refusal:
        assert str(refusal)
    else:  # whatever is accepted must survive being saved
        saved = document.parse(document.dump(checked.config), document.Origin("saved", Path(), 1))
        assert harlcli.check(saved.data()).digest == checked.digest


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.sampled_from(["mcar_backward", "maze_static", "grid_ahc"]),
    st.dictionaries(st.sampled_from(KEYS) | real_keys | dotted, values, min_size=1, max_size=2),
    st.booleans(),
)
def test_no_override_gives_a_traceback(config, overrides, as_text):
    spelled = [f"{key}={json.dumps(value)}" for key, value in overrides.items()]
    accepted_or_refused(CONFIGS / f"{config}.yaml", spelled if as_text else overrides)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.floats(0, 1),
            st.sampled_from([bytes([b]) for b in b":-[]{}&*!|>'\"#,? \t\n\0\xff0e."]),
        ),
        max_size=4,
    )
)
def test_no_damage_to_a_file_gives_a_traceback(tmp_path_factory, edits):
    content = bytearray(
        b"scenario: {name: maze, size: 5}\ntiling:\n  tiles: [3, 3]\n"
        b"sweep:\n  cases:\n    a: {seed: 1}\n"
    )
    content += b"  grid:\n    algorithm.alpha: [0.1, 1]\n"
    for place, byte in edits:
        content[int(place * len(content)) : int(place * len(content)) + 1] = byte
    file = tmp_path_factory.getbasetemp() / "damaged.yaml"
    file.write_bytes(content)
    accepted_or_refused(file)
