"""Puts the readers that are not yet source files behind the interface."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from ner_reasoning.files.kinds import open_documents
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


class ExcelAdapter(_Adapter):
    def read_path(self, path: Path) -> tuple[str, Sequence[str]]:
        from ner_reasoning.files.excel import UNSAVED, sheet_rows

        cells = [cell for _, _, row in sheet_rows(path) for cell in row]
        return "\n\n".join(filter(None, cells)), [UNSAVED] if None in cells else []


class MailAdapter(_Adapter):
    @classmethod
    def split(cls, file: IO[bytes], suffix: str) -> Iterator[IO[bytes]]:
        from ner_reasoning.files.mail import messages_in

        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "file" + suffix)).write_bytes(file.read())
            yield from map(io.BytesIO, messages_in(path))

    def read_path(self, path: Path) -> tuple[str, Sequence[str]]:
        from ner_reasoning.files.mail import Mail

        mail = Mail("", self.options.encoding, self._attached)
        return mail.text(path.read_bytes()), ["an attachment was not read"] * len(mail.losses)

    def _attached(self, name: str, content: bytes) -> tuple[str, list[str]]:
        try:
            documents = open_documents(io.BytesIO(content), name, self.options)
            return "\n\n".join(document.text for document in documents), []
        except Exception as error:
            raise Refusal.of(error) from None
