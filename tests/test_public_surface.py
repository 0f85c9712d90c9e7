"""Nothing public goes, and nothing becomes public unnoticed."""

from beliefs.cli import main
from tests.support import ROOT, cli
from tests.surface import IN_ANY_ORDER, read_lines, surface, to_lines


def test_the_public_surface_only_grows(paper, small, tmp_path):
    listed = read_lines((ROOT / "tests/public_surface.txt").read_text("utf-8").splitlines())
    found = surface(small=small, paper=paper)

    def is_kept(name, parts):
        if name.startswith(IN_ANY_ORDER):
            return set(parts) <= set(found[name])
        return parts == found[name][: len(parts)]

    assert [n for n, parts in listed.items() if n not in found or not is_kept(n, parts)] == []
    (grown := tmp_path / "public_surface.txt").write_text(
        "\n".join(to_lines(found)) + "\n", "utf-8"
    )
    assert found == listed, f"The surface has grown. If that is meant, copy {grown} into tests/."


def test_the_help_lists_every_command_under_a_job():
    lines = cli("--help").splitlines()
    assert {line.split()[0] for line in lines if line.startswith("  ")} >= set(main.commands)
