"""Replays a saved round in the uncompiled simulator, with the JVM's own sine, cosine and tangents.

If a round that diverged then matches, its cause was the last bit of one of those functions.
Run it with NUMBA_DISABLE_JIT=1, as `parity.py` does.
"""

import math
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

from transcripts import Mismatch, largest_gap, load, replay

import qbot
from qbot.toolchain.java import find_jdk

FUNCTIONS = ("sin", "cos", "tan", "atan2")
SERVER = """
public class Trigonometry {
    public static void main(String[] none) {
        java.util.Scanner input = new java.util.Scanner(System.in);
        while (input.hasNext()) {
            String name = input.next();
            double a = Double.parseDouble(input.next()), b = Double.parseDouble(input.next());
            System.out.println(Double.toHexString(name.equals("sin") ? Math.sin(a)
                    : name.equals("cos") ? Math.cos(a) : name.equals("tan") ? Math.tan(a) : Math.atan2(a, b)));
        }
    }
}
"""


def main(path):
    (expected,) = load(path)
    engine = qbot.Simulator(expected.version)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "Trigonometry.java")
        source.write_text(SERVER)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([find_jdk().tool("java"), source], **pipes) as java:

            @cache
            def ask(name, a, b=0.0):
                print(name, float(a).hex(), float(b).hex(), file=java.stdin, flush=True)
                return float.fromhex(java.stdout.readline())

            for name in FUNCTIONS:
                setattr(math, name, partial(ask, name))
            actual = replay(engine, expected)
    try:
        largest_gap(expected, actual)
    except Mismatch as mismatch:
        sys.exit(f"still differs with Java's trigonometry: {mismatch}")


if __name__ == "__main__":
    main(sys.argv[1])
