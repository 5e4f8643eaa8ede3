"""Error against labels."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import pandas as pd

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0a84c9", "#e67e00", "#009e73", "#cc79a7", "#d5402b", "#56b4e9", "#8f6ad6", "#b5a300")
GREY = "#8a8f98"
BASELINE = "random"


def error_chart(curves: pd.DataFrame, lines: Mapping[str, float] | None = None) -> alt.LayerChart:
    """Draws rows of `strategy`, `labels` and `error`: the mean, and a band from least to most.

    `lines` are named errors, each ruled across the chart.
    """
    points = (
        curves.groupby(["strategy", "labels"], sort=False)["error"]
        .agg(error="mean", least="min", most="max")
        .reset_index()
    )
    rules = pd.DataFrame(list((lines or {}).items()), columns=["name", "error"])
    errors = [*points["least"], *points["most"], *rules["error"]]
    scale, axis = _error_axis(min(errors), max(errors))
    style: dict[str, Any] = {"title": "Test error", "scale": scale, "axis": axis}
    y = alt.Y("error:Q", **style)
    base = alt.Chart(points).encode(
        x=alt.X("labels:Q", title="Labels", axis=alt.Axis(tickCount=8, tickMinStep=1, format=",d")),
        color=_colours(list(points["strategy"].unique())),
    )
    tooltip = ["strategy:N", "labels:Q", alt.Tooltip("error:Q", format=".2%")]
    layers = [
        base.mark_area(opacity=0.18).encode(y=alt.Y("least:Q", **style), y2="most:Q"),
        base.mark_line(point=alt.OverlayMarkDef(size=36)).encode(y=y, tooltip=tooltip),
    ]
    if lines:
        rule = alt.Chart(rules).encode(y=y)
        text = rule.mark_text(align="left", x=6, dy=-8, color=GREY).encode(text="name:N")
        layers += [rule.mark_rule(color=GREY, strokeDash=[5, 4]), text]
    return alt.LayerChart(layer=layers, height=360)


def as_picture(chart: alt.LayerChart, title: str, subtitle: str) -> bytes:
    """A PNG that stands alone."""
    import vl_convert

    titled = (
        chart.properties(width=680, padding=16, title=alt.Title(title, subtitle=subtitle))
        .configure_title(anchor="start", fontSize=17, subtitleFontSize=13, offset=14)
        .configure_axis(labelFontSize=12, titleFontSize=13, gridColor="#ececec")
        .configure_legend(labelFontSize=13)
        .configure_view(stroke=None)
    )
    with alt.data_transformers.enable(max_rows=None):
        return vl_convert.vegalite_to_png(titled.to_dict(), scale=2)


def _colours(names: list[str]) -> alt.Color:
    others = [name for name in names if name != BASELINE]
    colours = [GREY if n == BASELINE else COLOURS[others.index(n) % len(COLOURS)] for n in names]
    columns = 1 if sum(map(len, names)) > 70 else 0  # long names go one to a line
    legend = alt.Legend(orient="bottom", labelLimit=600, columns=columns, symbolOpacity=1)
    scale = alt.Scale(domain=names, range=colours)
    return alt.Color("strategy:N", title=None, scale=scale, legend=legend if names[1:] else None)


def _error_axis(least: float, most: float) -> tuple[alt.Scale, alt.Axis]:
    """Logarithmic when the errors span a wide range: 1% against 2% matters as much as 10 to 20."""
    if not 0 < least < most / 4:
        return alt.Scale(zero=True), alt.Axis(tickCount=6, format=".2~%")
    low, high = least * 0.85, most * 1.1
    ticks = [step * 10.0**power for power in range(-5, 1) for step in (1, 2, 3, 5)]
    scale = alt.Scale(type="log", domain=[low, high], nice=False)
    return scale, alt.Axis(values=[tick for tick in ticks if low <= tick <= high], format=".2~%")
