"""Every hidden parameter has a plain word of its own, and nothing that Upstep writes holds one."""

import pytest
from ansible_collections.upstep.openstack.plugins.plugin_utils._cli import planning
from ansible_collections.upstep.openstack.plugins.plugin_utils._cli.main import main
from support import hidden_words, releases
from support.folder_traces import Comparison
from support.hidden_words import leaks
from support.shared import needs_shared

pytestmark = needs_shared
long = pytest.mark.long
RELEASES = ("queens", "rocky", "train", "zed")
FEW = ("Podman", "Rhsm", "HAproxy", "Keystone")


def written(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def everything_shown(options, dest, monkeypatch, capsys):
    """The commands share one reading of the site, which is what takes the time."""
    real, read = planning.compile_request, []

    def once(*args, **keywords):
        read[:] = read or [real(*args, **keywords)]
        return read[0]

    commands = [("plan", "--format", name) for name in ("text", "json", "html")]
    commands += [("lint",), ("render", "--vault", "--dest", str(dest))]
    texts = {}
    with monkeypatch.context() as patch:
        patch.setattr(planning, "compile_request", once)
        for command in commands:
            status = main([*command, *options])
            texts[" ".join(command[:3])] = output = "".join(capsys.readouterr())
            assert status in (0, 1), output
    assert written(dest), texts["render --vault --dest"]
    return texts | written(dest)


@pytest.mark.parametrize(
    ("release", "services"), [("train", FEW), *(pytest.param(name, None, marks=long) for name in RELEASES)]
)
def test_no_plan_lint_or_vault_render_has_a_word(tmp_path, monkeypatch, capsys, release, services):
    folder, templates, owners = hidden_words.site(release, "update", tmp_path, services)
    assert {"RhsmVars", "OwnLogin", "AdminPassword"} <= set(leaks(owners, {"": str(written(folder))})[""])
    only = ["--workflow", "update"] if services else []
    sources = {
        "folder": ["--config-dir", str(folder)],
        "both": ["--config-dir", str(folder), *templates],
        "templates": templates,
    }
    texts = {
        f"{source}: {name}": text
        for source, options in sources.items()
        for name, text in everything_shown(
            [*options, *only], tmp_path / source / "out", monkeypatch, capsys
        ).items()
    }
    assert leaks(owners, texts) == {}
    for source in sources:
        assert "podman login -u robot -p ********" in texts[f"{source}: plan --format json"]
    if release == "train":
        assert any(hidden_words.REGISTRY in text for name, text in texts.items() if name.startswith("both"))


@long
@pytest.mark.parametrize("source", ["folder", "both", "templates"])
@pytest.mark.parametrize("release", RELEASES)
def test_no_run_or_report_has_a_word(tmp_path, monkeypatch, release, source):
    folder, options, owners = hidden_words.site(
        release, "update", tmp_path, None if source == "folder" else FEW
    )
    monkeypatch.setenv("TRACE_FAILING", hidden_words.FAILING)
    monkeypatch.setenv("ANSIBLE_VERBOSITY", "1")
    variables = {
        "upstep_templates": [str(releases.CORPUS / release / "tree")],
        "upstep_environments": [options[at + 1] for at, word in enumerate(options) if word == "-e"],
        "upstep_roles": ["Controller", "Compute"],
    }
    if source == "templates":
        variables |= {"upstep_config_dir": "", "upstep_converge": "none"}
    with pytest.raises(AssertionError, match=r"upstep\.openstack\.update"):
        Comparison(folder, "update", tmp_path).upstep(**({} if source == "folder" else variables))

    side = tmp_path / "oldest"
    texts = {
        path.name: path.read_text()
        for path in [side / "output", *side.glob("upstep-report.*"), *side.glob("upstep-runs/*/run.log")]
    }
    assert hidden_words.FAILING in texts["upstep-report.json"], texts["output"][-3000:]
    assert hidden_words.FAILING in texts["upstep-report.html"]
    assert "OwnLogin" in leaks(owners, {"": (side / "compute-0.jsonl").read_text()})[""]
    assert leaks(owners, texts) == {}
