"""A column that is shown, and that nothing learns from."""

from catlab.table.columns.kind import Kind


class IgnoredKind(Kind):
    role = "ignored"
    treatment = "Kept out of the model"


KIND = IgnoredKind()
