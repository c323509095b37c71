from catlab.jobs.runs import usable_runs
from catlab.ui.explore import (
    controls,
    exports,
    layout,
    mapview,
    region,
    rows,
    segments,
    side_by_side,
)
from catlab.ui.explore.state import explore
from catlab.ui.explore.views import current_map
from catlab.ui.frame import open_page
from catlab.ui.runs import choose_run

workspace = open_page(__file__)
picture, side = layout.map_and_side()
header, notes = side.container(gap="xxsmall"), side.container()
with picture:
    entry, _ = choose_run(workspace, header, notes if usable_runs(workspace) else picture)

with side:
    seen = explore(workspace, entry)
    found = current_map(seen)
with picture:
    controls.show(seen)
    mapview.show(seen, found)
with side:
    rows.search(seen)
    layout.tabs(
        {
            "Neighbours": lambda: rows.neighbours(seen, found),
            "What if": lambda: rows.what_if(seen, found),
            "Region": lambda: region.show(seen),
            "Segments": lambda: segments.show(seen, found),
            "Export": lambda: exports.show(seen, found),
        }
    )
side_by_side.show(seen)
