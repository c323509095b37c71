"""The column that labels the rows. A table has at most one."""

from collections.abc import Iterator

from catlab.table.columns.column import Column
from catlab.table.columns.kind import Kind
from catlab.wording import count, quote


class IdKind(Kind):
    role = "id"
    treatment = "Labels the output only"

    def notes(self, column: Column) -> Iterator[str]:
        name = quote(column.name)
        if repeats := int((column.counts - 1).sum()):
            example = quote(column.texts[column.counts.argmax()])
            yield (
                f"An earlier {name} is repeated in {count(repeats, 'row')}, such as {example}. "
                "Every row is kept and gets its own vector."
            )
        if blank := len(column.cells) - int(column.counts.sum()):
            yield f"Column {name} is blank in {count(blank, 'row')}. They are kept."


KIND = IdKind()
