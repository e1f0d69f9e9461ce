"""One sheet of an Excel or OpenDocument workbook. A formula counts by the value that was saved with it."""

import io
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from ...common import limits
from ...common.errors import BanditscopeError, shown, unknown
from ...common.files import read_bytes
from ...common.formatting import listed
from .cells import Sheet, cell_text, filled_rows
from .options import ColumnName, FileOptions

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


def read_workbook(path: Path, options: FileOptions) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    data = io.BytesIO(read_bytes(path, limits.CSV_BYTES))
    try:
        if zipfile.is_zipfile(data):
            limits.WORKBOOK_BYTES.check(sum(part.file_size for part in zipfile.ZipFile(data).infolist()))
        data.seek(0)
        book = CalamineWorkbook.from_filelike(data)
        sheet = _chosen_sheet(book, options.sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BanditscopeError(f"This cannot be read as a workbook ({error}). Save it again, or as CSV.") from None
    limits.CELLS.check((sheet.total_height + 1) * (sheet.total_width + 1), f"sheet {shown(sheet.name)}")
    lines = (list(map(cell_text, values)) for values in sheet.to_python(skip_empty_area=False))
    remark = f"sheet {shown(sheet.name)}" if len(book.sheet_names) > 1 else ""
    return Sheet(filled_rows(lines, options.skip_rows), remark=remark)


def _chosen_sheet(book: CalamineWorkbook, choice: ColumnName | None) -> CalamineSheet:
    from python_calamine import SheetVisibleEnum

    def load(name: str) -> CalamineSheet:
        return book.get_sheet_by_name(name, load_merged_cells=False)

    if choice is not None:
        by_number = {str(place): name for place, name in enumerate(book.sheet_names, start=1)}
        known = by_number | {name.casefold(): name for name in book.sheet_names}
        if str(choice).casefold() not in known:
            raise unknown("sheet", choice, book.sheet_names)
        return load(known[str(choice).casefold()])

    visible = [load(about.name) for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    tables = [sheet for sheet in visible if sheet.height > 1 and sheet.width > 1]
    if len(tables) > 1:
        names = listed([shown(sheet.name) for sheet in tables], most=6)
        raise BanditscopeError(f"The sheets {names} each hold a table. Choose one with `sheet=NAME`.")
    if not visible:
        raise BanditscopeError("There is nothing in it.")
    return tables[0] if tables else max(visible, key=lambda sheet: sheet.height)
