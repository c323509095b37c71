"""Data in, figure out.

Charts that change while one watches are ECharts options, which Streamlit updates in place. The
others are Plotly figures, which it would redraw from nothing.
"""
