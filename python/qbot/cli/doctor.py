"""`qbot doctor`."""

from dataclasses import asdict

from typer import Exit

from qbot.checkup import checkup
from qbot.cli import options
from qbot.cli.output import out, print_json


def command(
    robocode: options.RobocodeChoice = None, robots: options.RobotFolders = None, json: options.Json = False
) -> None:
    """Show which Java, Robocode and container engine would be used, and how to mend what is missing."""
    findings = checkup(robocode, robots or [])
    if json:
        print_json({finding.subject: asdict(finding) for finding in findings})
    else:
        for finding in findings:
            out.print(f"{finding.status:8}{finding.subject:12}{finding.detail}", soft_wrap=True)
    if any(finding.status == "broken" for finding in findings):
        raise Exit(3)
