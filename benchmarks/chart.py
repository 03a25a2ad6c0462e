"""The bar chart on the benchmarks page."""


def draw_rates(rates, file):
    """`rates` maps each contender's name to its documents a second. Ours is first."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 2), layout="constrained")
    axes = figure.add_subplot()
    colours = ["#3b5bdb"] + ["#adb5bd"] * (len(rates) - 1)
    axes.bar_label(axes.barh(list(rates), list(rates.values()), color=colours), fmt="{:,.0f}", padding=4)
    axes.invert_yaxis()
    axes.set(xticks=[], title="Documents a second: scan, extract and update", xmargin=0.1)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(file, metadata={"Date": None, "Creator": None})
