"""Generates command lines, which are never run, and compares our parse of them with shfmt's.

A command is [assignments, words, redirection targets]. A literal word is its text with quoting
resolved, and a computed one is [its source].
"""

import json
import random
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Node = dict[str, Any]

NAMES = ["ls", "git", "cat", "a", "./x.sh", "echo", "[", "time ls", "'if'", "\\do", "é"]
BARE = ["a", "-l", "--x=y", "*.c", "{a,b}", "~/x", "a#b", "if", "done", "}", "1", "=", "!", "é"]
ESCAPED = ["\\ ", "\\;", "\\'", '\\"', "\\$", "\\\\", "\\#", "$'a\\tb'"]
QUOTED = ["a b", ";", "&&", "|", "#", ")", "(", "\n", "<<E", "\\\\", "\\a", "}", "> x", ""]
VARIABLES = ["$x", "${x}", "$1", "$?", "$@", "${x:-a b}", "${x%.c}", "${#x}", "$((1 + (2 * x)))"]
BODY_LINES = ["text", "a; b", "'", '"', ")", "# $x", " E", "\\$(no)", "a \\\nb", ""]
NOISE = [*" \t\n;&|<>()'\"`\\$#{}!=", "\\\n", "$(", "<<E", "\nE\n", "&&", " do ", " fi", "2>"]
C_ESCAPES = dict(zip('abefnrtv\\"', '\a\b\033\f\n\r\t\v\\"', strict=True))


@dataclass
class Generator:
    rng: random.Random

    def some(self, most: int) -> range:
        return range(self.rng.randint(1, most))

    def piece(self, depth: int) -> str:
        pick = self.rng.choice
        match self.rng.randrange(12 if depth else 9):
            case 0:
                return pick(ESCAPED)
            case 1:
                return f"'{pick([*QUOTED, '$(a)', '`a`', chr(34)])}'"
            case 2:
                return f'"{pick(QUOTED)}{pick([*VARIABLES, *QUOTED, chr(39)])}"'
            case 3:
                return pick(VARIABLES)
            case 9:
                return f"$( {self.commands(depth - 1)})"
            case 10:
                return f'"{pick(QUOTED)}$( {self.commands(depth - 1)})"'
            case 11:
                return f"`{pick(NAMES)} {pick(BARE)}`"
        return pick(BARE)

    def word(self, depth: int) -> str:
        return "".join(self.piece(depth) for _ in self.some(2))

    def redirection(self, depth: int) -> str:
        operator = self.rng.choice(["<", ">", ">>", "2>", ">|", "&>", "<<<"])
        return self.rng.choice(["2>&1", operator + self.word(depth), f"{operator} file"])

    def simple(self, depth: int) -> str:
        chance = self.rng.random
        parts = [f"v={self.word(depth)}"] if chance() < 0.15 else []
        parts += [self.rng.choice(NAMES), *(self.word(depth) for _ in self.some(3)[1:])]
        if depth and chance() < 0.05:
            parts.append(f"<( {self.commands(depth - 1)})")
        if chance() < 0.2:
            parts.insert(self.rng.randrange(len(parts) + 1), self.redirection(depth))
        return self.rng.choice([" ", " ", " ", "\t", " \\\n"]).join(parts)

    def command(self, depth: int) -> str:
        if not depth or self.rng.random() < 0.75:
            return self.simple(depth)
        form = self.rng.choice(
            [
                "( @)",
                "{ @}",
                "if @then @fi",
                "if @then @elif @then @else @fi",
                "while @do @done",
                "for v in % %; do @done",
                "[[ -f % && % == a ]]",
            ]
        )
        filled = re.sub(
            "[@%]", lambda m: self.commands(depth - 1) if m[0] == "@" else self.word(0), form
        )
        return filled + self.rng.choice(["", "", f" {self.redirection(0)}"])

    def statement(self, depth: int) -> str:
        pick = self.rng.choice
        line = pick(["", "", "", "! "]) + self.command(depth)
        for _ in self.some(2)[1:]:
            line += pick([" && ", "||", " | ", "|", " |& ", " &&\n"]) + self.command(depth)
        if self.rng.random() < 0.1:
            body = "\n".join(pick([*BODY_LINES, f"$({self.simple(0)})"]) for _ in self.some(3))
            opener = pick(["<<E", "<<'E'", '<< "E"', "<<-E", "<<\\E"])
            return f"{line} {opener}{pick(['', ' | a', '; a'])}\n{body}\nE\n"
        return line + pick(["; ", ";", "\n", " & ", " # it's; $(a)\n"])

    def commands(self, depth: int) -> str:
        return "".join(self.statement(depth) for _ in self.some(2))

    def line(self) -> str:
        """Half of the lines are damaged, which is where two parsers part ways."""
        line = self.commands(self.rng.choice([0, 0, 1, 1, 2]))
        for _ in range(self.rng.choice([0, 0, 1, 2])):
            at = self.rng.randrange(len(line) + 1)
            line = line[:at] + self.rng.choice(["", *NOISE]) + line[at + self.rng.randrange(2) :]
        return line


def literal(part: Node, quoted: bool = False) -> str | None:
    value: str = part.get("Value", "")
    match part["Type"]:
        case "Lit":
            escape = r'\\([$`"\\\n])' if quoted else r"(?s)\\(.)"
            return re.sub(escape, lambda m: m[1].strip("\n"), value)
        case "SglQuoted" if part.get("Dollar"):
            return re.sub(r"\\(.)", lambda m: C_ESCAPES[m[1]], value)
        case "SglQuoted":
            return value
        case "DblQuoted":
            return joined(part, True)
    return None


def joined(word: Node, quoted: bool = False) -> str | None:
    parts = [literal(part, quoted) for part in word.get("Parts", [])]
    return None if None in parts else "".join(filter(None, parts))


@dataclass
class ShfmtReader:
    line: bytes

    def word(self, word: Node) -> object:
        text = joined(word)
        if text is not None:
            return text
        source = self.line[word["Pos"]["Offset"] : word["End"]["Offset"]].decode()
        return [source.removesuffix("\\\n")]

    def test_words(self, test: Node) -> list[object]:
        if test["Type"] == "Word":
            return [self.word(test)]
        operator = re.match(rb"&&|\|\||\S+", self.line[test["OpPos"]["Offset"] :])
        assert operator
        if "Y" not in test:
            return [operator[0].decode(), *self.test_words(test["X"])]
        return [*self.test_words(test["X"]), operator[0].decode(), *self.test_words(test["Y"])]

    def statement(self, node: Node) -> list[list[object]]:
        command = node.get("Cmd", {})
        assignments: list[object] = [
            [each["Name"]["Value"], self.word(each.get("Value", {}))]
            for each in command.get("Assigns", [])
        ]
        loop = command.get("Loop", {})
        assignments += [[loop["Name"]["Value"], self.word(w)] for w in loop.get("Items", [])]
        words = [self.word(each) for each in command.get("Args", [])]
        if command.get("Type") == "TestClause":
            words = ["[[", *self.test_words(command["X"]), "]]"]
        if words and node.get("timed"):
            words.insert(0, "time")
        targets = [
            None
            if self.line.startswith(b"<<", each["OpPos"]["Offset"])
            else self.word(each["Word"])
            for each in node.get("Redirs", [])
        ]
        return [assignments, words, targets]

    def commands(self, node: object) -> Iterator[list[list[object]]]:
        if isinstance(node, dict):
            if node.get("Type") == "TimeClause":  # to us, `time` is a word of the first command
                first = node["Stmt"]
                while first.get("Cmd", {}).get("Type") == "BinaryCmd":
                    first = first["Cmd"]["X"]
                first["timed"] = True
            if ("Cmd" in node or "Redirs" in node) and any(found := self.statement(node)):
                yield found
            node = list(node.values())
        if isinstance(node, list):
            for child in node:
                yield from self.commands(child)


@dataclass
class Comparison:
    refused: int = 0
    same: int = 0
    differing: list[str] = field(default_factory=list)  # a refusal by shfmt alone included


def compare(tool: Path, seed: int, count: int) -> Comparison:
    generator = Generator(random.Random(seed))
    lines = [generator.line() for _ in range(count)]
    request = "".join(json.dumps(line) + "\n" for line in lines)
    replies = subprocess.run([tool], input=request.encode(), capture_output=True, check=True)
    result = Comparison()
    for line, ours in zip(lines, map(json.loads, replies.stdout.splitlines()), strict=True):
        if isinstance(ours, str):
            result.refused += 1
            continue
        source = line.encode()
        shfmt = subprocess.run(
            ["shfmt", "-ln=bash", "--to-json"], input=source, capture_output=True
        )
        theirs = ShfmtReader(source).commands(json.loads(shfmt.stdout or "null"))
        if shfmt.returncode == 0 and sorted(ours, key=repr) == sorted(theirs, key=repr):
            result.same += 1
        else:
            result.differing.append(line)
    return result
