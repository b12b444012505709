"""Files for people and for CI: HTML pages, JUnit XML, Markdown and CSV.

Every page extends `templates/base.html`, which has the shared style and the blocks `title`, `style`, `body`
and `script`. Values are escaped; hand data to a script with `{{ data | tojson }}`.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from qbot.files import replacing

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: object) -> str:
    """Fills in a file of `reports/templates`."""
    return _environment().get_template(template).render(values)


def write_page(path: Path, template: str, **values: object) -> None:
    write_text(path, render(template, **values))


def write_text(path: Path, text: str) -> None:
    """Replaces the file whole or not at all."""
    with replacing(path) as file:
        file.write(text.encode(errors="replace"))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("qbot.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
