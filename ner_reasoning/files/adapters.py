"""Puts the readers that are not yet source files behind the interface."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from ner_reasoning.files.plain import PlainFile
from ner_reasoning.files.source_file import LeftOut, Refusal
from ner_reasoning.text.errors import DataError


class _Adapter(PlainFile):
    def read(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "file" + self.suffix)).write_bytes(self.file.read())
            try:
                text, losses = self.read_path(path)
            except DataError as error:
                raise Refusal(str(error).removeprefix(f"{path}: ")) from None
        self.left_out.update(LeftOut(f"part: {loss}", f"parts: {loss}", True) for loss in losses)
        self.suffix = ".txt"
        return text

    def read_path(self, path: Path) -> tuple[str, Sequence[str]]:
        raise NotImplementedError


class PdfAdapter(_Adapter):
    def read_path(self, path: Path) -> tuple[str, Sequence[str]]:
        from ner_reasoning.files.pdf import pdf_text

        return pdf_text(path, self.options.max_characters + 1)
