"""Reads the manual: its fenced blocks, the commands in them, and its links and anchors."""

import os
import re
import shlex
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, groupby
from pathlib import Path

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
OPERATORS = "();<>|&\n"


@dataclass
class Block:
    line: int
    language: str
    file: str  # the name after the language, or ""
    text: str


def blocks(text):
    for match in FENCE.finditer(text):
        language, _, file = match[2].strip().partition(" ")
        body = re.sub(f"^{match[1]}", "", match[3], flags=re.MULTILINE)
        yield Block(text.count("\n", 0, match.start()) + 1, language, file.strip(), body)


def exchanges(console):
    """Each command of a `console` block, with the output below it."""
    assert console.startswith("$ "), "a console block opens with `$ `"
    parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", console, flags=re.MULTILINE)
    return zip(parts[1::2], parts[2::2], strict=True)


def is_shown_by(shown, printed):
    """Whether the output is as the page shows it, where `…` stands for whatever is left out."""
    shown, printed = (re.sub(r" +$", "", text, flags=re.MULTILINE).strip("\n") for text in (shown, printed))
    return re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed, re.DOTALL) is not None


def zeroword_calls(script):
    """The words after `zeroword` or `./run`, wherever a shell would take that for a command."""
    script = re.sub(r"<<-? ?'?(\w+)'?(.*\n)(?:.*\n)*?\1$", r"\2", script, flags=re.MULTILINE)
    script = re.sub(r"(^|\s)# .*", r"\1", script).replace("\\\n", " ")
    for quoted in re.findall(r'"\$\(([^()]*)\)', script):
        yield from zeroword_calls(quoted)
    lexer = shlex.shlex(script, posix=True, punctuation_chars=OPERATORS)
    lexer.whitespace, lexer.commenters, lexer.whitespace_split = " \t", "", True
    for _, group in groupby(lexer, lambda word: word != "" and word.strip(OPERATORS) == ""):
        words = list(group)
        if words[:2] == ["sudo", "-u"]:
            words = words[3:]
        elif words[0] == "ssh":
            words = words[2:]
        words = list(dropwhile(re.compile(r"\w+=.*|sudo|env|time|do|then|srun|--.*").fullmatch, words))
        if words and re.fullmatch(r"(.*bin/)?zeroword|\./run", words[0]):
            yield words[1:]


def project_files():
    for folder, folders, names in os.walk(ROOT):
        folders[:] = [
            name for name in folders if name not in ("build", "shared", "__pycache__") and name[0] != "."
        ]
        yield from (Path(folder, name) for name in names)


def links(text):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))
    return [link for link in re.findall(r"\]\(([^()\s]+)\)", prose) if not re.match(r"\w+:", link)]


def anchors(text):
    """As GitHub makes them from the headings."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", FENCE.sub("", text), re.MULTILINE):
        words = re.sub(r"\]\([^()]*\)", "", heading).lower()
        anchor = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1
