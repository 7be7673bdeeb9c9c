"""One row in the table of readers is all that a new format needs."""

import subprocess
import sys

PROGRAM = """
import sys
from pathlib import Path

from judou.data.formats.readers import READERS, Reader

def read(document, request):
    return request.sentences(((number, line.split("+")) for number, line in document.lines()), document)

READERS.insert(0, Reader("plus", ("segment",), lambda document, _: document.suffix == ".plus", read))

from typing import get_args, get_type_hints

from judou.cli.data import add
from judou.cli.evaluate import evaluate
from judou.data.formats.reading import read_file
from judou.data.manifest import CorpusFile

found, [sentence] = read_file(Path(sys.argv[1]), "segment")
assert (found, sentence.words) == ("plus", ["他", "来"])
assert CorpusFile(name="a.plus", split="train", format="plus").format == "plus"
for verb in (add, evaluate):
    choices, _ = get_args(get_type_hints(verb)["file_format"])
    assert "plus" in get_args(choices)
"""


def test_a_new_row_reaches_detection_the_manifest_and_the_command_line(tmp_path):
    (tmp_path / "a.plus").write_text("他+来\n", "utf-8")
    subprocess.run([sys.executable, "-c", PROGRAM, tmp_path / "a.plus"], check=True)
