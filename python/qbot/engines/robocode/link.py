"""The Py4J connection to a JVM. The format of its lines is described in java-bridge/qbot/host/Wire.java."""

import socket
import struct
from array import array
from binascii import a2b_base64, b2a_base64

from py4j.java_gateway import GatewayConnection, GatewayParameters
from py4j.protocol import Py4JError

from qbot.engines.robocode.jvm import Jvm
from qbot.errors import EngineError, RobotError

(BEGIN, START_ROUND, STEP, END_ROUND, DECORATE, PICTURE, ABANDON, MEASURE_CPU, THREAD_ID) = (
    b"qbot\n" + verb.encode() for verb in "brsedpact"
)


class Link:
    """After any failure, Ctrl-C included, `sound` is False and the JVM must be replaced."""

    def __init__(self, jvm: Jvm) -> None:
        self.jvm = jvm
        self.sound = True
        connection = GatewayConnection(GatewayParameters("127.0.0.1", jvm.port(), auth_token=jvm.token))
        try:
            connection.start()
        except Py4JError as error:
            raise EngineError(f"Could not connect to Robocode. {jvm.post_mortem()}") from error
        connection.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connection = connection
        # Py4J's own send_command logs and transcodes each line, which costs a tenth of a turn.
        self._send, self._receive = connection.socket.sendall, connection.stream.readline

    def call(self, verb: bytes, *fields: bytes) -> list[bytes]:
        line = verb
        for field in fields:
            line += b" " + b2a_base64(field, newline=False)
        self.sound = False
        try:
            self._send(line + b"\n")
            reply = self._receive()
        except OSError:
            reply = b""
        if not reply.endswith(b"\n"):
            raise EngineError(f"Robocode died in mid-battle, so there is no score. {self.jvm.post_mortem()}")
        outcome, *words = reply.split(b" ")
        answer = list(map(a2b_base64, words))
        if outcome[0] == 121:  # y
            self.sound = True
            return answer
        if outcome == b"r":
            raise RobotError(text(answer[1]).strip(), int(numbers(answer[0])[0]))
        raise EngineError(f"The battle was cut short, so there is no score.\n{text(answer[0]).strip()}")

    def close(self) -> None:
        self._connection.close()


def doubles(*values: float) -> bytes:
    return struct.pack(f"{len(values)}d", *values)


def numbers(field: bytes) -> list[float]:
    return array("d", field).tolist()


def text(field: bytes) -> str:
    return field.decode(errors="replace")
