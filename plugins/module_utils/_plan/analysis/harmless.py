"""Whether a task's text proves that it changes nothing. Whatever is not known to be harmless is not."""

from __future__ import annotations

import re
import shlex

from ..model import Task
from .effects import only_reads

_READERS = re.compile(
    r"""(?:test|\[\[?|:|true|false|exit|echo|printf|set|[ef]?grep|cat|head|tail|wc|cut|tr|ls|stat|df|id|uname
        |pgrep|pidof|hiera|crm_mon)(?:\ .*)?
    | (?:sort|uniq)(?:\ -[cnru]+)*
    | awk\ (?!-[fi])(?!.*(?:system|getline|[>|])).*
    | systemctl(?:\ -\S+)*\ (?:is-active|is-enabled|is-failed|show|status|cat|list-[\w-]+)(?:\ .*)?
    | (?:docker|podman)\ (?:ps|images|inspect)(?:\ .*)?
    | ceph\ (?:health(?:\ detail)?|status|-s|df)
    | pcs\ status(?:\ .*)?
    | httpd\ -t(?:\ -D\ \w+)*
    | rpm\ -q[aif]*(?:\ [^-]\S*)*
    | crudini\ --get\ .*
    | nova-status\ upgrade\ check""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = ("if", "then", "elif", "else", "fi", "!", "{", "}", "sudo")
_JINJA = re.compile(r"\{\{[^{}]*\}\}")
_SUBSTITUTION = re.compile(r"\$\(([^()]*)\)")
_DISCARDED_OUTPUT = re.compile(r"(?:[12&]?>\s*/dev/null|[12]?>&[12])(?=[\s;|&)]|$)")
_SEPARATORS = ";|&()\n"


def is_harmless(task: Task) -> bool:
    if "notify" in task.keywords:
        return False
    if task.action == "pacemaker_resource" and task.arguments.get("state") == "show":
        return True
    return _script_is_harmless(task.script) if task.script else only_reads(task)


def _script_is_harmless(script: str) -> bool:
    script = _DISCARDED_OUTPUT.sub(" ", _JINJA.sub("VALUE", script))
    inner = _SUBSTITUTION.findall(script)
    script = _SUBSTITUTION.sub("VALUE", script)
    if re.search(r"`|\$\(|\{%", script) or not all(map(_script_is_harmless, inner)):
        return False
    lexer = shlex.shlex(script, posix=True, punctuation_chars=f"{_SEPARATORS}<>")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and not word.strip(f"{_SEPARATORS}<>"):
                if word.strip(_SEPARATORS):
                    return False
                commands.append([])
            elif commands[-1] or not (word in _KEYWORDS or re.match(r"\w+=", word)):
                commands[-1].append(word if commands[-1] else word.rpartition("bin/")[2])
    except ValueError:
        return False
    return all(_READERS.fullmatch(" ".join(words)) for words in commands if words)
