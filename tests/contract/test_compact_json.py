import json
import math
import random
import shutil
import struct
import subprocess

import pytest

KNOWN = {
    "[1.0, -0, 0.1, 1e21, 1e20, 1e-6, 1e-7, -12.5E1]": (
        "[1,0,0.1,1e+21,100000000000000000000,0.000001,1e-7,-125]"
    ),
    "[9007199254740993, 123456789012345678901234567890]": (
        "[9007199254740992,1.2345678901234568e+29]"
    ),
    "[4.9e-324, 5.6843418860808015e-14]": "[5e-324,5.684341886080802e-14]",
    r'"\u0000\u001F\b\/\u00e9\ud83d\ude00\"\\"': r'"\u0000\u001f\b/é😀\"\\"',
    '{"b":0, "10":0, "01":0, "4294967295":0, "4294967294":0, "2":0}': (
        '{"2":0,"10":0,"4294967294":0,"b":0,"01":0,"4294967295":0}'
    ),
}
STRINGIFY = """for (const line of require("fs").readFileSync(0, "utf8").split("\\n"))
    console.log(JSON.stringify(JSON.parse(line)))"""
KEYS = ["", "0", "00", "1", "2", "10", "-1", "1.0", "1e3", "4294967294", "4294967295", "a", "é"]


def rewrite(command, lines, env=None):
    done = subprocess.run(
        command, input="\n".join(lines), env=env, capture_output=True, encoding="utf-8", check=True
    )
    return done.stdout.split("\n")[:-1], done.stderr


def random_number(rng):
    any_bits = struct.unpack("d", rng.randbytes(8))[0]
    return rng.choice(
        [
            any_bits if math.isfinite(any_bits) else 0,
            rng.random(),
            round(rng.uniform(-10, 10), rng.randrange(8)) * 10.0 ** rng.randrange(-9, 24),
            rng.getrandbits(rng.randrange(1, 90)),
        ]
    )


def random_text(rng):
    ranges = [(0, 0xA0), (0x2020, 0x2030), (0xE000, 0x10000), (0x10000, 0x110000)]
    return "".join(chr(rng.randrange(*rng.choice(ranges))) for _ in range(rng.randrange(9)))


def random_value(rng, depth=0):
    kind = rng.randrange(5 if depth < 4 else 3)
    if kind < 3:
        return [random_number(rng), random_text(rng), rng.choice([True, False, None])][kind]
    keys = [*rng.sample(KEYS, rng.randrange(6)), random_text(rng).replace("\0", "")]
    members = {key: random_value(rng, depth + 1) for key in keys}
    return members if kind == 3 else list(members.values())[1:]


def test_known_values(build):
    assert rewrite([build / "tests/tool_compact"], KNOWN)[0] == list(KNOWN.values())


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_generated_values_equal_json_stringify(build):
    rng = random.Random(1)
    values = [random_value(rng) for _ in range(2000)] + [random_number(rng) for _ in range(20000)]
    for power in (2.0**exponent for exponent in range(-1074, 1024)):
        values.append([math.nextafter(power, 0), power, math.nextafter(power, math.inf)])
    lines = [json.dumps(value, ensure_ascii=rng.random() < 0.5) for value in values]
    ours, _ = rewrite([build / "tests/tool_compact"], lines)
    assert ours == rewrite(["node", "-e", STRINGIFY], lines)[0]


@pytest.mark.skipif(not shutil.which("localedef"), reason="localedef is not installed")
def test_a_decimal_comma_locale_changes_nothing(build, tmp_path):
    codes = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (tmp_path / "ascii").write_text(f"<code_set_name> ASCII\nCHARMAP\n{codes}END CHARMAP\n")
    source = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    define = ["localedef", "-c", "-f", tmp_path / "ascii", tmp_path / "comma"]
    subprocess.run(define, input=source, text=True, capture_output=True)
    (tmp_path / "leaks").write_text("leak:__argz_add_sep\n")  # glibc's own copy of LOCPATH
    env = {
        "LOCPATH": str(tmp_path),
        "LC_NUMERIC": "comma",
        "LSAN_OPTIONS": f"suppressions={tmp_path / 'leaks'}:print_suppressions=0",
    }
    assert rewrite([build / "tests/tool_compact"], KNOWN, env) == (list(KNOWN.values()), "0,5")
