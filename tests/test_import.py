"""Other tools' results, as people really save them."""

import json

import numpy as np
import pytest

import harlcli
from harlcli import InputError

POLE = {"scenario": {"id": "CartPole-v1"}, "episodes": 3}
RETURNS = [[20.5, 31, 12], [45, 9, 500]]
LENGTHS = [[21, 31, 12], [45, 9, 500]]
ROWS = [(t, e, RETURNS[t][e], LENGTHS[t][e]) for t in range(2) for e in range(3)]


def lines(header, form, rows=ROWS):
    totals = np.cumsum(LENGTHS, axis=1)
    return "\n".join(
        [header, *(form.format(t=t, e=e, r=r, n=n, s=totals[t, e]) for t, e, r, n in rows)]
    )


SAVED = {
    "plain": lines("trial,episode,return,steps", "{t},{e},{r},{n}"),
    "shuffled": lines(
        "Episode,Run,Total Reward,Episode Length",
        "{e},seed {t},{r},{n}",
        ROWS[::3] + ROWS[2::3] + ROWS[1::3],
    ),
    "pandas": lines(",seed,episode_return,episode_length,epsilon,algo", "7,{t},{r},{n},0.1,dqn"),
    "spreadsheet": lines("seed;reward;length", "{t};{r};{n}").replace(".", ",") + "\n;;\n",
    "two keys": lines("run,seed,r,l", "dqn,{t},{r},{n}"),
    "running total": lines("seed\tglobal_step\tcharts/episodic_return", "{t}\t{s}\t{r}"),
}


def imported(tmp_path, text, config=POLE, encoding="utf-8", **options):
    (tmp_path / "log.csv").write_bytes(text.encode(encoding))
    return harlcli.import_results(
        tmp_path / "log.csv", name="dqn", scenario=config, out=tmp_path / "runs", **options
    )


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_plain_csv(tmp_path, how, encoding):
    run = imported(tmp_path, SAVED[how].replace("\n", "\r\n"), encoding=encoding)
    assert (run.matrix("return").tolist(), run.matrix("steps").tolist()) == (RETURNS, LENGTHS)
    assert run.trials["successes"].tolist() == [0, 1]  # by surviving to the limit


def monitor(file, start, episodes, env_id="CartPole-v1"):
    file.parent.mkdir(parents=True, exist_ok=True)
    head = f"#{json.dumps({'t_start': start, 'env_id': env_id})}\nr,l,t\r\n"
    file.write_text(head + "".join(f"{n}.0,{n},{t}\r\n" for n, t in episodes), newline="")


def test_a_folder_of_monitors_is_one_trial_in_order_of_time(tmp_path):
    monitor(tmp_path / "a/0.monitor.csv", 100.0, [(10, 1), (30, 3)])
    monitor(tmp_path / "a/1.monitor.csv", 100.5, [(20, 1), (40, 4)])
    monitor(tmp_path / "b/monitor.csv", 900.0, [(50, 2), (60, 3), (70, 7)], "None")
    (tmp_path / "b/progress.csv").write_text("time/fps\n1")
    run = harlcli.import_results(tmp_path, name="ppo", scenario=POLE, out=tmp_path / "runs")
    assert run.matrix("return").tolist() == [[10, 20, 30], [50, 60, 70]]
    assert run.trials["seconds"].tolist() == [3, 7]
    by_steps = POLE | {"episodes": None, "steps": 100}
    run = harlcli.import_results(
        [tmp_path / "a", tmp_path / "b"], name="ppo", scenario=by_steps, out=tmp_path / "runs"
    )
    assert run.trials["steps"].tolist() == [100, 110]
    monitor(tmp_path / "b/later.monitor.csv", 1000.0, [(50, 2)])
    with pytest.raises(InputError, match="not written at the same time"):
        harlcli.import_results(tmp_path / "b", name="ppo", scenario=POLE, out=tmp_path / "runs")
    monitor(tmp_path / "c.csv", 0, [(5, 1)] * 3, "Acrobot-v1")
    with pytest.raises(InputError, match="is of Acrobot-v1, but the scenario is CartPole-v1"):
        harlcli.import_results(tmp_path / "c.csv", name="ppo", scenario=POLE, out=tmp_path / "runs")


def test_a_log_of_another_task_or_a_far_shorter_one_is_refused(tmp_path):
    monitor(file := tmp_path / "monitor.csv", 0, [(15, 1)] * 3)
    for config, message in (
        ({"scenario": "mountain_car", "episodes": 3}, "is of CartPole-v1"),
        ({"scenario": "cartpole", "steps": 400}, "has 45 steps, but the budget is 400"),
    ):
        with pytest.raises(InputError, match=message):
            harlcli.import_results(file, name="ppo", scenario=config, out=tmp_path)


def test_where_the_score_is_steps_the_limit_is_a_miss(tmp_path):
    car = {"scenario": {"id": "MountainCar-v0"}, "episodes": 3}
    run = imported(tmp_path, "reward,steps\n-200,200\n-150,350\n-100,450", car)
    assert (run.summary["mean"].mean, run.trials["successes"][0]) == (150, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("episode,seed0,seed1\n1,2,3", "--column return=NAME"),
        ("return\n1\n2", "has 2 episodes, but the budget is 3"),
        ("return,episode\n1,1\n2,2\n3,1", "log.csv:4: episode 1 follows 1"),
        ("return,episode\n1,10\n2,20\n3,30", "log.csv:3: episode 20 follows 10"),
        ("return,length\n1,1\n,1\n3,1", "log.csv:3: column 'return': '' cannot be"),
        ("return,length\n1,1.5\n2,1\n3,1", "'1.5' cannot be an episode's steps"),
        ("return,length\n1,900\n2,1\n3,1", "episode of 900 steps, but the scenario's limit is 500"),
        ("return,timesteps\n1,5\n2,9\n3,5", "does not rise"),
        ("return,method\n1,a\n2,a\n3,b", "mixes several values of 'method'"),
        ("train/return,eval/return\n1,1", "choose with --column return=NAME"),
        ("episode,return\n501,1\n502,1\n503,1", "begins at episode 501"),
        ("return\n", "has no episodes"),
    ],
)
def test_what_is_unclear_is_refused_and_nothing_is_written(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        imported(tmp_path, text)
    assert not (tmp_path / "runs").exists()


@pytest.mark.slow
def test_it_stands_in_the_same_tables_unpaired_and_marked(harl, tmp_path):
    (tmp_path / "log.csv").write_text(lines("seed,gain", "{t},{r}"))
    for task in ("cartpole", "river_swim"):
        (tmp_path / "own.yaml").write_text(f"scenario: {task}\ntrials: 2\nepisodes: 3")
        harl("run", "own.yaml")
        harl("import", "log.csv", "--name=dqn", "--scenario=own.yaml", "--column=return=gain")
    data = json.loads(harl("report", "runs", "--baseline=own", "--format=json").stdout)
    row = next(row for row in data["rows"] if row["kind"] == "imported")
    assert (row["label"], row["paired"]) == ("dqn (imported)", False)
    assert row["metrics"]["mean"]["mean"] == pytest.approx(np.mean(RETURNS))
    assert {m["label"] for m in data["aggregate"]["methods"]} == {"own", "dqn (imported)"}
    assert "unpaired" in harl("report", "runs", "--baseline=own", "--html=page.html").stdout
    assert (
        "no lengths" in harl("report", "runs", "--html=page.html", "--x-axis=steps", code=2).stderr
    )
    path = next((tmp_path / "runs").glob("dqn*"))
    assert "no saved agents" in harl("eval", path, code=2).stderr
    assert "another tool's" in harl("watch", path, code=2).stderr
