from beliefs.demo.command import write_demo
from beliefs.demo.simulation import Design
from beliefs.paper.published import numbered_files
from tests.support import cli, query, read_csv


def test_all_27_tables_have_rows_that_say_they_are_synthetic(demo):
    index = read_csv(demo / "exports/index.csv")
    assert len({row["file"] for row in index} & set(numbered_files())) == 27
    for entry in index:
        assert entry["note"].startswith("Synthetic data.")
        assert {row["Data"] for row in read_csv(demo / "exports" / entry["file"])} == {"synthetic"}


def test_it_has_every_arm_and_every_kind_of_reply(demo):
    arms = {arm for (arm,) in query(demo, "select distinct arm from runs")}
    assert arms > {row["arm"] for row in read_csv(demo / "arms.csv")} | {
        "persona=skeptic,round=2026-07"
    }
    assert len(query(demo, "select distinct parse_status from runs")) == 4
    assert {"rate_limit", "timeout"} <= {
        name for (name,) in query(demo, "select failure_class from failures")
    }


def test_the_seed_decides_the_answers(tmp_path):
    def answers(name, seed):
        results = write_demo(tmp_path / name, Design(2, 3, 4, seed))
        return [path.read_bytes() for path in sorted(results.rglob("*.jsonl"))]

    assert answers("a", 1) == answers("b", 1) != answers("c", 2)


def test_it_never_overwrites_a_study(study, demo):
    assert "exists already" in cli("demo", "--study", study, status=1)
    assert "another size or seed" in cli("demo", "--study", demo, "--seed", 1, status=1)
