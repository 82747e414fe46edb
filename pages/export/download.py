"""The Code tab's download: a script, a notebook, their data and its credits."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.datasets.catalog import LICENSE_DIRECTORY, CatalogEntry, load_catalog
from core.tables.writer import CsvFile
from pages.export import notebook, script
from pages.export.script import Cell
from pages.i18n.translator import Translator

CREDITS_FILE_NAME = "DATA_LICENSE.txt"
CONSOLE_ENCODING = "cp1252"  # what Python uses for redirected output on a Western European Windows
# The streams of IDLE and Jupyter have no `reconfigure`, and accept every character.
ESCAPE_OUTPUT = (
    'if hasattr(sys.stdout, "reconfigure"):\n    sys.stdout.reconfigure(errors="backslashreplace")'
)


def format_credits(entry: CatalogEntry) -> str:
    """Return the notice that accompanies the file of `entry`: source, changes, license and its text."""
    fields = {
        "File": f"{entry.id}.csv",
        "Source": entry.credit,
        "Address": entry.url,
        "Changes": entry.changes,
        "Licence": entry.license,
        "Licence text": entry.license_url,
    }
    notice = "".join(f"{name}: {value}\n" for name, value in fields.items() if value)
    if not entry.license_file:
        return notice
    return f"{notice}\n{(LICENSE_DIRECTORY / entry.license_file).read_text(encoding='utf-8')}"


def _has_unencodable_text(cell: Cell) -> bool:
    """Return whether `cell` has a character outside `CONSOLE_ENCODING`, or reads the user's own data."""
    is_encodable = len(cell.code.encode(CONSOLE_ENCODING, "ignore")) == len(cell.code)
    return not is_encodable or any(isinstance(file, CsvFile) for file in cell.files)


@dataclass(frozen=True)
class CodeDownload:
    """The `cells` of the view `view_id` in the lesson of `t`. `name` is the stem of script and notebook."""

    t: Translator
    view_id: str
    name: str
    cells: Sequence[Cell]

    def build_script(self) -> str:
        """Return the script. It has no plots, and can print on any console."""
        cells = list(self.cells)
        if any(_has_unencodable_text(cell) for cell in cells if not cell.is_plot):
            cells.insert(0, Cell(self.t.format_plain("script.escape_output"), ESCAPE_OUTPUT))
        return script.build_script(cells)

    def build_archive(self) -> bytes:
        """Return a zip file with the script, the notebook, their data files and the credits for these."""
        buffer, files = io.BytesIO(), script.list_files(self.cells)
        entries = filter(None, (load_catalog().get(Path(file.name).stem) for file in files))
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(f"{self.name}.py", self.build_script())
            archive.writestr(f"{self.name}.ipynb", notebook.build_notebook(self.t, self.view_id, self.cells))
            for file in files:
                archive.writestr(file.name, file.read_bytes())
            if notices := [format_credits(entry) for entry in entries if entry.credit]:
                archive.writestr(CREDITS_FILE_NAME, "\n\n".join(notices))
        return buffer.getvalue()
