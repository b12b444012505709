"""The connection to a container engine."""

from typing import Any

from qbot.errors import EngineError, InputError


def connect() -> Any:
    try:
        import docker.errors
    except ImportError:
        raise InputError("--docker needs Docker's SDK. In Qbot's folder, run: pip install '.[docker]'") from None
    try:
        # Saving a layer can be silent for minutes.
        return docker.from_env(timeout=1200)
    except docker.errors.DockerException as error:
        raise EngineError(
            "No container engine answers. Start Docker or Podman, check that you may use its socket, "
            "or set DOCKER_HOST; or leave out --docker."
        ) from error


def describe(client: Any) -> str:
    version = client.version()
    return f"{version['Components'][0]['Name']} {version['Version']}"
