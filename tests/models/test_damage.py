"""Damaged model files, damaged packs and full disks."""

import json
import os
import resource
import signal
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE


def flip(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 0x10]))


class TestDamage:
    """On a private copy of the smallest checkpoint, which takes the same path as the others."""

    NAME = "all-MiniLM-L6-v2"
    ASK = ("ask", "the", "--choice", "music,weather", "--model", "local/auto")

    @pytest.fixture
    def private(self, sayso, sayso_home, tmp_path):
        for source in Path(HF_HUB_CACHE).glob("models--*/snapshots/*/*"):
            copy = tmp_path / "hub" / source.relative_to(HF_HUB_CACHE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if self.NAME in str(source) and source.is_file():
                copy.write_bytes(source.read_bytes())
            else:
                copy.symlink_to(source)
        self.expected = sayso(*self.ASK).answers
        self.packs = tmp_path / "home/cache/packed"
        self.packs.mkdir(parents=True)
        for pack in sayso_home.glob("cache/packed/deberta*"):
            os.link(pack, self.packs / pack.name)
        self.weights = next(tmp_path.glob(f"hub/*{self.NAME}/snapshots/*/model.safetensors"))
        return sayso.having(HF_HUB_CACHE=tmp_path / "hub", SAYSO_HOME=tmp_path / "home")

    def test_a_damaged_pack_is_rebuilt(self, private):
        assert private(*self.ASK).answers == self.expected
        (pack,) = (path for path in self.packs.glob(f"{self.NAME}*") if path.suffix != ".lock")
        sound = pack.read_bytes()
        flip(pack, len(sound) // 2)
        assert private(*self.ASK).answers == self.expected
        assert pack.read_bytes() == sound

    def test_damaged_weights_are_never_packed(self, private):
        flip(self.weights, 80_000_000)
        done = private(*self.ASK)
        assert done.status == 3
        assert "model.safetensors" in done.out + done.err

    def test_a_token_vector_damaged_after_packing_is_noticed(self, private):
        assert private(*self.ASK).answers == self.expected
        with self.weights.open("rb") as file:
            size = int.from_bytes(file.read(8), "little")
            table = json.loads(file.read(size))["embeddings.word_embeddings.weight"]
        the = 1996
        flip(self.weights, 8 + size + table["data_offsets"][0] + the * 384 * 4)
        done = private(*self.ASK)
        assert done.status == 3
        assert "model.safetensors" in done.out + done.err

    def test_a_full_disk_is_named_and_the_next_run_works(self, private):
        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

        done = private(*self.ASK, preexec_fn=fill_disk)
        assert done.status == 3
        assert "Free some disk space" in done.out + done.err
        assert private(*self.ASK).answers == self.expected
