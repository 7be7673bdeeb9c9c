"""The argument and the option of the verbs that read raw text. Other verbs are spared the import of the readers."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judou.data.formats.reading import Format

RawFile = Annotated[Path, Argument(metavar="FILE", help="Raw text, in a format that `data add` reads.")]
RawFormat = Annotated[Format | None, Option("--format", help="Found from the text if left out.")]
