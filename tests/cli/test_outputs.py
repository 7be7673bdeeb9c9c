"""No output option replaces a file that the same command did not write."""

import pytest

COMMANDS = {
    "compile": ("mine.yaml", ["pipeline", "compile", "--image=judou:1", "-o"]),
    "experiment": ("mine.yaml", ["experiment", "one.yaml", "--set=cluster.image=judou:1", "--compile"]),
    "audit": ("mine.csv", ["data", "audit", "--task=segment", "-o"]),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_of_the_users_stays_unless_forced(workspace, cli, name):
    file, command = COMMANDS[name]
    (workspace.root / "one.yaml").write_text("seeds: [1]")
    (output := workspace.root / file).write_text("file,line\nmine")
    refused = cli(*command, file)
    assert refused.status == 1 and "--force" in refused.err and output.read_text() == "file,line\nmine"
    assert cli(*command, file, "--force").status == 0
    written = output.read_bytes()
    output.write_bytes(written[:100])
    assert cli(*command, file).status == 0 and output.read_bytes() == written
