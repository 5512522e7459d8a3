"""The places in a command, a URL or other text where a password stands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from .secrets import MASK

Span = tuple[int, int]

_VALUE = r"""(?:\\?"([^"\n]*?)\\?"|'([^'\n]*)'|((?:\\[^\n"]|[^\s"'\\;|&)]){%d,}))"""
_NAME = r"(?:pass(?:word|wd|phrase)|[_-]pass|_pwd|sshpass|activation[_-]?key)"
_STDIN = r"(?:--password-stdin|passwd[^|\n;]* --stdin)"
READS_A_PASSWORD = re.compile(rf"{_STDIN}|\bchpasswd\b")
"""A command that takes one on its standard input."""
_IN_TEXT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"://(?:\{\{[^}]*\}\}|[^\s/:@{])*:((?:\{\{[^}]*\}\}|[^\s/@{]|\{(?!\{))+)@",
        rf"{_NAME}=(?!=)" + _VALUE % 1,
        rf"""(?:{_NAME}|secret|token)\\?["']?(?:=(?!=)|: +|:(?=\\?["'])| += +)""" + _VALUE % 6,
        r"(?<![\w-])--(?!no-|ask-|skip-)(?:\w+-)*(?:pass(?:word|wd|phrase)?|activation-?keys?|token) +(?!-)"
        + _VALUE % 1,
        r"""\bidentified by (?:password )?(?:\\?"([^"\n]*?)\\?"|'([^'\n]*)')""",
        r"""\bauthorization: *(?:basic|bearer) +([^\s"'\\]+)""",
        r"""\b(?:echo +(?:-n +)?|printf +(?:["']?%s(?:\\n)?["']? +)?)"""
        + _VALUE % 1
        + rf" *\|[^|\n;]*{_STDIN}",
        rf"{_STDIN}[^|\n;<]*<<< *" + _VALUE % 1,
        r"""-pass(?:in|out|word)? +["']?pass:([^\s"']+)""",
        rf"\b(?:crudini|openstack-config) +--set +(?:\S+ +){{2}}\w*{_NAME} +" + _VALUE % 1,
        rf"\boption=\w*{_NAME} [^\n]*?\bvalue=" + _VALUE % 1,
        r"""\becho +["']?[\w.-]+:([^\s"']+)["']? *\| *(?:sudo +)?chpasswd""",
        r"(-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*-----END [A-Z ]*-----)",
    )
]
_MAY_HAVE_ONE = re.compile(r"://|pass|_pwd|activation|secret|token|identified|authoriz|private key")


@dataclass(frozen=True)
class _Usage:
    """How a program takes a password."""

    programs: str
    options: str = ""
    after: str = ""
    """The subcommand that they belong to."""
    pairs: str = ""
    """Options that take USER:PASSWORD."""
    attached: bool = False
    """The short option takes only a value that is joined to it."""
    wraps: bool = False
    """From its first operand on, the words are those of another command."""
    operand: int = 0
    """Which word after the subcommand is the password."""


# TripleO's tasks call the engine through a variable.
_ENGINES = r"podman|docker|buildah|skopeo|oras|helm|\{\{[^{}\n]*\}\}|\$\{?\w+\}?"
_USAGES = (
    _Usage(_ENGINES, "-p", after="login"),
    _Usage(_ENGINES, pairs="--creds --src-creds --dest-creds --screds --dcreds"),
    _Usage("curl", pairs="-u -U --user --proxy-user"),
    _Usage("etcdctl", pairs="-u --user"),
    _Usage("ipmitool", "-P -k -y"),
    _Usage("ipmitool", after="password", operand=2),
    _Usage("htpasswd", after=r"-\w*b\w*", operand=3),
    _Usage("sshpass", "-p", wraps=True),
    _Usage("pcs", "-p", after="auth"),
    _Usage(r"fence_\w+|racadm|rabbitmqadmin|htdigest|useradd|usermod|ipa-[\w-]+-install|hammer", "-p"),
    _Usage(r"ldap(?:search|add|modify|delete|passwd|whoami)|ipa-[\w-]+-install|ipa-getkeytab|ipa-join", "-w"),
    _Usage(r"mysql\w*|mariadb[\w-]*|mariabackup", "-p", attached=True),
    _Usage("redis-cli", "-a"),
    _Usage("keytool", "-storepass -keypass -srcstorepass -deststorepass"),
    _Usage("ceph-authtool", "--add-key"),
    _Usage("virsh", "--base64", after="secret-set-value"),
    _Usage("rabbitmqctl", after="add_user|change_password|authenticate_user", operand=2),
    _Usage("mysqladmin", after="password", operand=1),
)
_PROGRAM = re.compile(rf"(?<![\w.-])(?:{'|'.join(usage.programs for usage in _USAGES)})(?=\s)")
_PART = r"""\{\{.*?\}\}|\\"[^"\n]*\\"|'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;|&'"\\)`]"""
_WORDS = {
    closing: re.compile(rf"(?:[ \t]|\\\n)+((?:{guard}(?:{_PART}))+)")
    for closing in ("", "'", '"')
    for guard in [rf"(?!{closing}(?:[\s,;)\]}}|&]|$))" if closing else ""]
}
"""By the quote that the whole command stands in."""
_QUOTED = re.compile(r"""(\\?["'])(.*)\1""", re.DOTALL)
_FROM_ELSEWHERE = re.compile(r"\$[({]|\$[A-Za-z_]\w*$|\$\d$|`|\s*$")


def _in_words(usage: _Usage, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    start = 0
    if usage.after:
        start = next((at + 1 for at, word in enumerate(words) if re.fullmatch(usage.after, word)), len(words))
    if usage.operand:
        operands = [at for at in range(start, len(words)) if not words[at].startswith("-")]
        yield from ((at, 0) for at in operands[usage.operand - 1 : usage.operand])
    for at in range(start, len(words)):
        if usage.wraps and not words[at].startswith("-"):
            return
        for option in (usage.options + " " + usage.pairs).split():
            joined = option if len(option) == 2 else f"{option}="
            # Short options may be bundled, as in curl -sku.
            bundled = usage.programs == "curl" and re.fullmatch(f"-[sSkfLvi]+{option[1:]}", words[at])
            if words[at] == option or bundled:
                if usage.attached or at + 1 == len(words):
                    continue
                index, offset = at + 1, 0
            elif words[at].startswith(joined):
                index, offset = at, len(joined) + words[at].startswith(f"{joined}=")
            else:
                continue
            if not usage.pairs:
                yield index, offset
            elif ":" in words[index]:
                yield index, words[index].index(":") + 1


def _in_command(program: str, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Which of the words after a program hold a password, and where in them it begins."""
    for usage in _USAGES:
        if re.fullmatch(usage.programs, program):
            yield from _in_words(usage, words)


def in_arguments(words: Sequence[str]) -> dict[int, int]:
    """For a command that is given as a list: where a password begins, by the number of its word."""
    found = {
        at + 1 + index: offset
        for at, word in enumerate(words)
        for program in [word.rpartition("/")[2]]
        if _PROGRAM.match(f"{program} ")
        for index, offset in _in_command(program, words[at + 1 :])
    }
    options = (at for at, word in enumerate(words[:-1]) if word.startswith("--") and " " not in word)
    return found | {
        at + 1: 0
        for at in options
        if not words[at + 1].startswith("-")
        and (len(words[at]) + 1, len(words[at]) + 2) in spans(f"{words[at]} x")
    }


def _in_commands(text: str) -> Iterator[Span]:
    for program in _PROGRAM.finditer(text):
        before = text[text.rfind("\n", 0, program.start()) + 1 : program.start()]
        reader = _WORDS[next((quote for quote in "'\"" if before.count(quote) % 2), "")]
        words, at = [], program.end()
        while word := reader.match(text, at):
            words.append(word)
            at = word.end()
        for index, offset in _in_command(program[0], [word[1] for word in words]):
            start, end = words[index].span(1)
            if quoted := _QUOTED.fullmatch(text, start + offset, end):
                yield quoted.span(2)
            elif quoted := re.compile(rf"(?:[\w-]+=|-\w)?{_QUOTED.pattern}").fullmatch(text, start, end):
                yield start + offset, quoted.end(2)
            else:
                yield start + offset, end


def spans(text: str) -> list[Span]:
    """Where the passwords are, without their quotes. One that the shell reads from elsewhere is none."""
    found = list(_in_commands(text))
    if _MAY_HAVE_ONE.search(text.lower()):
        found += (
            match.span(match.lastindex or 0) for pattern in _IN_TEXT for match in pattern.finditer(text)
        )
    return [
        (start, end)
        for start, end in found
        if start < end and (text[start - 1 : start] == "'" or not _FROM_ELSEWHERE.match(text[start:end]))
    ]


def merged(found: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    result: list[Span] = []
    for start, end in sorted(found):
        if result and start < result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def without_passwords(text: str, *commands: str) -> str:
    """For text from a run, which may hold values that the plan never saw, or repeat those in ``commands``."""
    given = {re.escape(command[start:end]) for command in commands for start, end in spans(command)}
    repeated = [found.span() for word in given for found in re.finditer(rf"(?<!\w){word}(?!\w)", text)]
    for start, end in reversed(merged([*spans(text), *repeated])):
        text = text[:start] + MASK + text[end:]
    return text
