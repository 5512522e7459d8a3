"""What real clusters have answered the drivers. The cluster lab writes these, and unit tests replay them."""

import json
from contextlib import suppress
from pathlib import Path

from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.cluster import Member, Turn
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.clusters.tool import NotYet, Tool

RECORDED = Path(__file__).parents[1] / "unit/clusters/recorded"
SETTINGS = {"single_backends": "redis", "fencing": "keep"}


def question_in(argv):
    """Without the script that carries it."""
    words = argv[7:]
    if words[:2] == ["sh", "-c"]:
        words = words[4:]
    return " ".join(words[:3] if words[:1] == ["rabbitmqctl"] else words)


def record(site, kind, name):
    """Of the first host's turn. The hosts become a, b, c and so on."""
    host, answers = site.hosts[0], {}

    def execute(argv, stdin):
        result = site.lab.executor(host)(argv, stdin)
        *lines, status = result["stdout"].strip().splitlines()[1:]
        answers[question_in(argv)] = [int(status), "\n".join(lines).strip() or result["stderr"]]
        return result

    turn = Turn(Member(frozenset([host])), members=site.hosts, settings=SETTINGS)
    cluster = kind(Tool(execute, host, kind.place), turn)
    for question in (cluster.ready, cluster.whole):
        with suppress(NotYet):
            question()
    text = json.dumps(answers, indent=1)
    for own, plain in zip(site.lab.hosts, "abcde", strict=False):
        text = text.replace(own, plain)
    (folder := site.folder / "recorded").mkdir(exist_ok=True)
    (folder / f"{kind.title.lower()}-{name}.json").write_text(f"{text}\n")


def recorded(name):
    answers = json.loads((RECORDED / f"{name}.json").read_text())
    return {question: tuple(answer) for question, answer in answers.items()}
