"""`qbot robots add` and `qbot robots list`."""

from typing import Annotated

from typer import Argument, Option, Typer

from qbot.cli import options
from qbot.cli.output import err, print_json, printable, progress
from qbot.errors import InputError

app = Typer(help="Add to and search the library of opponents.", no_args_is_help=True)


@app.command("add")
def add(
    sources: Annotated[list[str], Argument(help="Jars, folders, .java files, URLs or participants lists.")],
    replace: Annotated[bool, Option("--replace", help="Overwrite another build of the same version.")] = False,
    timeout: Annotated[float, Option(metavar="SECONDS", help="How long a server may stay silent.")] = 20,
    retries: Annotated[int, Option(help="Further tries of a download that may yet work.")] = 2,
    robocode: options.RobocodeChoice = None,
    json: options.Json = False,
) -> None:
    """Copy or download robots into the library, which QBOT_LIBRARY can move."""
    from qbot.library.downloads import Downloader
    from qbot.library.shelf import Shelf

    shelf = Shelf(replace=replace, robocode=robocode, downloader=Downloader(timeout, retries))
    jobs = [job for source in sources for job in shelf.jobs(source)]
    names: dict[str, list[str]] = {"added": [], "replaced": [], "present": []}
    failed = []
    fruitless = dict.fromkeys(sources)
    with progress("Adding", len(jobs)) as advance:
        for job, additions in shelf.run(jobs):
            for name, status, reason in additions:
                if status == "failed":
                    failed.append({"name": name, "reason": reason})
                    err.print(printable(reason if reason.startswith(name) else f"{name}: {reason}"))
                else:
                    names[status].append(name)
                    fruitless.pop(job.source, None)
            advance(note=job.name[-40:])
    if json:
        print_json({"library": str(shelf.folder), **{k: sorted(v) for k, v in names.items()}, "failed": failed})
    else:
        for kind, robots in names.items():
            if robots:
                listed = ", ".join(sorted(robots)) if len(robots) <= 5 else f"{len(robots):,} robots"
                print(printable(f"{kind.replace('present', 'already there').capitalize()}: {listed}"))
        print(f"Failed: {len(failed):,}\n" * bool(failed) + f"The library is {shelf.folder}")
    if fruitless:
        raise InputError(f"No robot could be added from {', '.join(fruitless)}.")


@app.command("list")
def search(
    words: Annotated[list[str] | None, Argument(help="Show only names that hold all of these.")] = None,
    robots: options.RobotFolders = None,
    robocode: options.RobocodeChoice = None,
    json: options.Json = False,
) -> None:
    """List the Java robots that can be named, one a line. The output is itself a panel."""
    from qbot.library.catalog import Catalog, library_folder

    wanted = [word.casefold() for word in words or ()]
    names = [n for n in Catalog(robots or (), robocode).names() if all(w in n.casefold() for w in wanted)]
    if json:
        print_json({"library": str(library_folder()), "robots": names})
    elif names:
        print(printable("\n".join(names)))
    else:
        err.print("No robot matches. Add robots with `qbot robots add`.")
