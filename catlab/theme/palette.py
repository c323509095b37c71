"""Colours that colour-blind viewers can tell apart, and that show on both light and dark."""

BLUE, ORANGE, GREEN, VERMILION = "#2B7BD6", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, OLIVE, VIOLET, WINE = "#CC79A7", "#56B4E9", "#A3A82B", "#7F62D9", "#B5365B"
TEAL, BROWN = "#2BB5B0", "#A6761D"
GREY, PALE = "#868C96", "#AEB4BD"

GROUPS = [BLUE, ORANGE, GREEN, VERMILION, PINK, SKY, VIOLET, OLIVE, WINE, TEAL, BROWN, "#F28E8E"]
SCALE = ["#5B3A9E", "#3670B5", "#1FA187", "#8CC63F", "#F2B705"]
