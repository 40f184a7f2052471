import shell_comparison


def test_accepted_lines_split_as_in_shfmt(build):
    result = shell_comparison.compare(build / "tests/tool_shell", seed=1, count=500)
    assert result.differing == []
    assert result.same > 200
