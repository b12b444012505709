import socket

import pytest

from qbot.library.packaging import package
from rogues import write_robot


@pytest.fixture(scope="package")
def bait(tmp_path_factory):
    """A file that must never appear, and a server of ours that must never be called."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield tmp_path_factory.mktemp("bait") / "escaped", server


@pytest.fixture(scope="package")
def rogues(tmp_path_factory, bait):
    folder = tmp_path_factory.mktemp("rogues")
    file, server = bait
    idle = "while (true) { execute(); }"
    call = "try {{ {}; }} catch (ReflectiveOperationException e) {{ out.println(e); }}".format
    for name, run in {
        "Writer": f'new java.io.FileOutputStream("{file}").write(1); {idle}',
        "Caller": f'new java.net.Socket("127.0.0.1", {server.getsockname()[1]}); {idle}',
        "Postman": call('Class.forName("qbot.host.Mailbox").getMethod("open").invoke(null)') + idle,
        "Wirer": call('Class.forName("qbot.host.Wire").getConstructor().newInstance()') + idle,
        "Thrower": "throw new IllegalStateException();",
        "Looper": "for (int i = 0; i < 5; i++) { execute(); } while (true) { Thread.yield(); }",
        "Dawdler": f"try {{ Thread.sleep(getRoundNum() == 0 ? 700 : 0); }} catch (InterruptedException e) {{ }} {idle}",
        "Gambler": "while (true) { setAhead(Math.random() * 200 - 100); setTurnRight(Math.random() * 90); fire(1); }",
        "Snoop": f'out.println("properties " + System.getProperty("sun.java.command")); {idle}',
        "Diarist": (
            'java.io.File f = getDataFile("diary"); out.println("diary " + f.length());'
            f"robocode.RobocodeFileOutputStream s = new robocode.RobocodeFileOutputStream(f);"
            f"s.write(1); s.close(); {idle}"
        ),
    }.items():
        write_robot(folder, name, run)
    write_robot(folder, "Stillborn", members='public Stillborn() { throw new IllegalStateException("no wheels"); }')
    return {robot.classname.removeprefix("rogue."): robot for robot in package(folder)}
