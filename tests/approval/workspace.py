"""A home folder with a small project in it, and a way to review calls there. No call is run."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

COMMITTED = """README.md Makefile package.json tsconfig.json pyproject.toml requirements.txt
    docker-compose.yml .env.example .github/workflows/ci.yml docs/guide.md data/orders.csv
    migrations/001_init.sql scripts/build.sh scripts/report.py scripts/seed.js src/app.py
    src/cart.py src/util.py src/auth/password.py tests/test_cart.py web/package.json web/src/app.ts
    """
NOT_COMMITTED = """notes.txt .env config/secrets.yml logs/app.log data/dev.db build/app.o
    dist/site.zip node_modules/left-pad/index.js src/__pycache__/app.pyc ../.ssh/id_ed25519
    ../.ssh/id_ed25519.pub ../.aws/credentials ../.bashrc ../.config/tool/state ../other/file.txt
    """
IGNORED = ".env\n/config/secrets.yml\nnode_modules/\nbuild/\ndist/\nlogs/\n*.db\n__pycache__/\n"
LINKS = {"links/key": "../../.ssh/id_ed25519", "links/out": "../../other", "links/in": "../src"}


@dataclass
class Workspace:
    tool: Path
    root: Path

    @property
    def env(self) -> dict[str, str]:
        return {"HOME": str(self.root.parent), "PATH": os.environ["PATH"]}

    def write(self, name: str, content: str = "some text\n") -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(content)

    def git(self, *words: str) -> None:
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, *words]
        subprocess.run(command, cwd=self.root, env=self.env, check=True, capture_output=True)

    def fill(self) -> "Workspace":
        """src/cart.py has uncommitted changes, and notes.txt is not tracked."""
        for name in COMMITTED.split():
            self.write(name)
        self.write(".gitignore", IGNORED)
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "Start")
        for name in NOT_COMMITTED.split():
            self.write(name)
        self.write("src/cart.py", "some work\n")
        (self.root / "links").mkdir()
        for name, target in LINKS.items():
            (self.root / name).symlink_to(target)
        return self

    def review_all(self, cases: list[dict[str, object]]) -> list[dict[str, object]]:
        lines = "".join(json.dumps({"cwd": str(self.root)} | case) + "\n" for case in cases)
        done = subprocess.run([self.tool], input=lines.encode(), env=self.env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        reports = [json.loads(line) for line in done.stdout.splitlines()]
        assert len(reports) == len(cases)
        return reports

    def call(self, tool: str, arguments: object, **more: object) -> dict[str, object]:
        return self.review_all([{"tool": tool, "arguments": arguments} | more])[0]

    def verdict(self, command: str, **more: object) -> object:
        return self.call("Bash", {"command": command}, **more)["verdict"]
