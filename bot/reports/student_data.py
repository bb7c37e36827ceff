"""One student's data, as JSON beside the files that they sent."""

import io
import json
import re
import zipfile
from dataclasses import dataclass
from typing import Any

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]+')
_LONGEST_NAME = 60  # characters, of up to four bytes each


@dataclass(frozen=True)
class StudentData:
    name: str
    contents: dict[str, Any]
    sent: dict[str, bytes]  # by the names that `contents` gives them

    @staticmethod
    def file_name(number: int, as_sent: str) -> str:
        """Return a name that is unlike the others, and safe in any folder."""
        return f"{number} {_UNSAFE.sub('-', as_sent)[-_LONGEST_NAME:]}"

    @property
    def text(self) -> str:
        return json.dumps(self.contents, ensure_ascii=False, indent=2)

    @property
    def files(self) -> dict[str, bytes]:
        return {"data.json": self.text.encode(errors="replace"), **self.sent}

    @property
    def zip_name(self) -> str:
        return f"{_UNSAFE.sub('-', self.name)[:_LONGEST_NAME]} - data.zip"

    def zipped(self) -> bytes:
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self.files.items():
                archive.writestr(name, data)
        return out.getvalue()
