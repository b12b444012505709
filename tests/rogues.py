"""Java robots written for the tests, and checks that a command leaves nothing behind."""

import time
from contextlib import suppress

import psutil


def write_robot(folder, name, run="while (true) { turnRight(10); }", members="", package="rogue"):
    source = folder / package / f"{name}.java"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(
        f"package {package};\n"
        f"public class {name} extends robocode.AdvancedRobot {{\n{members}\n"
        f"  public void run() {{ try {{ act(); }} catch (java.io.IOException e) {{ out.println(e); }} }}\n"
        f"  void act() throws java.io.IOException {{ {run} }}\n}}\n"
    )
    return source


def jvms_in(folder):
    """The running JVMs whose private home is under `folder`."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            line = process.cmdline()
            if "qbot.host.Host" in line and any(part.startswith(str(folder)) for part in line):
                found.append(process)
    return found


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value
