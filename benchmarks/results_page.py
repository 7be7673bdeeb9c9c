"""Writes the tables and the plot of docs/results.md that come from results.csv and published.yaml.

Each table stands between `<!-- measured EXPERIMENT [COLUMN…] -->` or `<!-- published TABLE… -->`, and `<!-- end -->`.
"""

import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev

import yaml
from matplotlib.figure import Figure
from matplotlib.style import context

from judou.evaluation.bootstrap import Gain, widened
from judou.experiments.comparing import CONFIDENCE
from judou.experiments.sheet import Row, read_rows
from judou.markdown import markdown_table

HERE = Path(__file__).parent
PAGE, PICTURE = HERE.parent / "docs/results.md", HERE.parent / "docs/gains.svg"
PUBLISHED = yaml.safe_load((HERE / "published.yaml").read_bytes())

_BLOCK = re.compile(r"(<!-- (measured|published) (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
_TEXT_COLUMNS = ("set", "variant", "encoder", "trained on", "against")
_GAIN_COLUMNS = ("gain", "gain_low", "gain_high")


def set_of(row: Row) -> tuple[str, str, str]:
    return row["experiment"], row["corpus"], row["split"]


def over_seeds(rows: list[Row]) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[*set_of(row), row["variant"]].append(row)
    return list(groups.values())


def mean(seeds: list[Row], column: str) -> float:
    return fmean(float(row[column]) for row in seeds)


def mean_or_blank(seeds: list[Row], column: str) -> str:
    """A mark that a set lacks has no score."""
    return f"{mean(seeds, column):.2f}" if all(row[column] for row in seeds) else ""


def signed(value: float) -> str:
    return f"{value:+z.2f}".replace("-", "−")


def gain_of(seeds: list[Row], rows: list[Row]) -> Gain | None:
    """A row's gain is over its own workspace's seeds. Of several, the narrowest stands for the sentences' luck."""
    compared = [row for row in seeds if row["gain"]]
    stored = [Gain(*(float(row[column]) for column in _GAIN_COLUMNS)) for row in compared]
    if len(set(stored)) < 2:
        return next(iter(stored), None)
    f1s = {(*set_of(row), row["variant"], row["seed"]): float(row["f1"]) for row in rows}
    try:
        gains = [float(row["f1"]) - f1s[*set_of(row), row["baseline"], row["seed"]] for row in compared]
    except KeyError:  # The baseline was run again, and has no score on this set yet.
        return None
    return widened(min(stored, key=lambda gain: gain.high - gain.low), gains, (1 + CONFIDENCE) / 2)


def with_interval(gain: Gain | None) -> str:
    return "{} ({} to {})".format(*map(signed, gain)) if gain else ""


def paper_figure(row: Row) -> str:
    table, variant = PUBLISHED["beside"].get(row["experiment"], {}).get(row["variant"], (None, None))
    figures = PUBLISHED["tables"][table][variant] if table else {}
    figure = figures.get(row["corpus"]) or figures.get(PUBLISHED["stands_for"].get(row["corpus"]))
    return f"{figure:.2f}" if figure else ""


def measured(rows: list[Row], experiment: str, *columns: str) -> str:
    """What all the lines share stands once, under the table."""
    lines, shows_gain = [], not columns or "f1" in columns
    for seeds in over_seeds([row for row in rows if row["experiment"] == experiment]):
        first = seeds[0]
        texts = f"{first['corpus']} {first['split']}", *(first[key] for key in ("variant", "encoder", "trained_on"))
        lines.append(
            dict(zip(_TEXT_COLUMNS, [*texts, first["baseline"]], strict=True))
            | {"seeds": str(len(seeds))}
            | {
                column.replace("_", " ").replace("f1", "F1"): mean_or_blank(seeds, column)
                for column in columns or ["f1"]
            }
            | {"sd": f"{stdev(float(row['f1']) for row in seeds):.2f}" if seeds[1:] and not columns else ""}
            | {"gain (95% interval)": with_interval(gain_of(seeds, rows)) if shows_gain else ""}
            | {"paper, test": paper_figure(first), "minutes": f"{mean(seeds, 'minutes'):.0f}"}
        )
    if not lines:
        raise SystemExit(f"results.csv has no rows of the experiment {experiment}.")
    values = {name: {line[name] for line in lines} - {""} for name in lines[0]}
    if not shows_gain:
        values["against"] = set()
    shared = [name for name in (*_TEXT_COLUMNS, "seeds") if name != "variant" and len(values[name]) == 1]
    header = [name for name in values if values[name] and name not in shared]
    table = markdown_table(header, [[line[n] for n in header] for line in lines], len({*header} & {*_TEXT_COLUMNS}))
    note = " ".join(f"{name.capitalize()}: {values[name].pop()}." for name in shared)
    return f"{table}\n\n{note}".rstrip()


def published(rows: list[Row], *tables: str) -> str:
    """Each of the paper's figures, with ours at full scale or the reason why there is none."""
    ours = {
        (seeds[0]["experiment"], seeds[0]["variant"], seeds[0]["corpus"]): f"**{mean(seeds, 'f1'):.2f}**"
        for seeds in over_seeds([row for row in rows if row["split"] == "test"])
    }
    lines: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    is_by_table = not tables[0].startswith("paper-punctuate")
    for table in tables:
        for variant, figures in PUBLISHED["tables"][table].items():
            for corpus, figure in figures.items():
                needs = {table, corpus, variant.split()[0]}
                marks = "".join(kind[0].upper() for kind, names in PUBLISHED["lacking"].items() if needs & {*names})
                scored = ours.get((table, variant if is_by_table else f"{variant}/gold_cuts", corpus))
                label = (table.rpartition("-")[2], variant) if is_by_table else (variant,)
                lines[label][corpus] = f"{figure:.2f} {scored or marks or 'G'}"
    corpora = list(dict.fromkeys(corpus for cells in lines.values() for corpus in cells))
    head = ["table", "variant"] if is_by_table else ["variant"]
    body = [[*label, *(cells.get(corpus, "") for corpus in corpora)] for label, cells in lines.items()]
    return markdown_table([*head, *corpora], body, len(head))


def filled(page: str, rows: list[Row]) -> str:
    tables = {"measured": measured, "published": published}
    return _BLOCK.sub(lambda found: f"{found[1]}\n{tables[found[2]](rows, *found[3].split())}\n\n{found[4]}", page)


def draw(rows: list[Row], picture: Path) -> None:
    """Every gain on dev, with its interval."""
    gains = {
        "{experiment}, {corpus}: {variant}".format_map(seeds[0]): gain
        for seeds in over_seeds(rows)
        if seeds[0]["split"] == "dev" and (gain := gain_of(seeds, rows))
    }
    with context({"svg.fonttype": "none", "svg.hashsalt": "judou", "font.size": 8}):
        figure = Figure(figsize=(9, 0.7 + 0.2 * len(gains)), layout="constrained")
        axes = figure.subplots()
        for place, (value, low, high) in enumerate(gains.values()):
            colour = "tab:green" if low > 0 else "tab:red" if high < 0 else "tab:gray"
            axes.plot([low, value, high], [place] * 3, "o-", markevery=[1], markersize=4, color=colour)
        axes.set_yticks(range(len(gains)), list(gains))
        axes.secondary_yaxis("right").set_yticks(range(len(gains)), [signed(gain.value) for gain in gains.values()])
        axes.axvline(0, color="black", linewidth=0.5)
        axes.set_xscale("symlog", linthresh=1, linscale=3)
        axes.set(xlabel="dev F1 against the baseline, with its 95% interval", ylim=(len(gains) - 0.5, -0.5))
        axes.set_xticks([tick for tick in (-10, -1, -0.5, 0, 0.5, 1, 10) if _lies_in(axes.get_xlim(), tick)])
        axes.xaxis.set_major_formatter("{x:g}")
        figure.savefig(picture, metadata={"Date": None})


def _lies_in(limits: tuple[float, float], tick: float) -> bool:
    return limits[0] <= tick <= limits[1]


if __name__ == "__main__":
    results = read_rows(HERE / "results.csv")
    PAGE.write_text(filled(PAGE.read_text("utf-8"), results), "utf-8")
    draw(results, PICTURE)
