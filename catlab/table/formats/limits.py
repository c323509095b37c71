"""How large a table may be. Each limit is checked before the memory it guards is spent."""

from dataclasses import dataclass

from catlab.errors import CatlabError


@dataclass(frozen=True)
class Limits:
    megabytes: int
    unpacked_megabytes: int
    rows: int
    cells: int
    columns: int = 2_000
    cell_length: int = 100_000

    def check_file(self, size: int) -> None:
        if size > self.megabytes * 10**6:
            raise CatlabError(
                f"The file is {size / 1e6:,.0f} MB; the limit is {self.megabytes:,} MB."
            )

    def check_unpacked(self, size: int) -> None:
        if size > self.unpacked_megabytes * 10**6:
            raise CatlabError(
                f"The file unpacks to more than the limit of {self.unpacked_megabytes:,} MB."
            )

    def check_shape(self, rows: int, columns: int) -> None:
        for what, size, limit in [
            ("columns", columns, self.columns),
            ("rows", rows, self.rows),
            ("cells", rows * columns, self.cells),
        ]:
            if size > limit:
                raise CatlabError(
                    f"The table has more than the limit of {limit:,} {what}. Use a part of it."
                )

    def long_cell(self, line: int) -> CatlabError:
        return CatlabError(
            f"Line {line} has a cell longer than the limit of {self.cell_length:,} characters. "
            "Shorten it, or look there for a quote that is never closed."
        )


# Streamlit itself holds uploads to server.maxUploadSize, which is 200 MB unless it is raised.
APP_LIMITS = Limits(megabytes=500, unpacked_megabytes=500, rows=2_000_000, cells=50_000_000)
LOCAL_LIMITS = Limits(megabytes=4_000, unpacked_megabytes=4_000, rows=20_000_000, cells=400_000_000)
