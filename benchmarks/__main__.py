"""``python -m benchmarks [SECTION]...`` prints Markdown tables. Run it on an idle machine."""

import os

import click
from threadpoolctl import threadpool_info

from benchmarks import book, homework, labs, live, marking, package, solver, tools

SECTIONS = {
    s.__name__: s
    for module in (solver, package, tools, book, live, labs, homework, marking)
    for s in module.SECTIONS
}
_NEED_DATA = {"held_out", "tuning", "small", "linear"}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SECTIONS)))
def main(names: tuple[str, ...]) -> None:
    """Time the named sections, or all of them."""
    if not os.environ.get("COURSECODE_DATA") and _NEED_DATA & {*(names or SECTIONS)}:
        raise click.UsageError("Set COURSECODE_DATA to the data's folder: see docs/performance.md.")
    blas = {f"{b['internal_api']} ({b.get('architecture')})" for b in threadpool_info()}
    print(f"{os.cpu_count()} cores; {', '.join(sorted(blas))}")
    for name in names or SECTIONS:
        SECTIONS[name]()


if __name__ == "__main__":
    main()
