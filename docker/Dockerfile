# docker build -f docker/Dockerfile --target qbot -t qbot .        (see docs/docker.md)

FROM debian:bookworm-slim AS tools
RUN apt-get update \
 && apt-get install -y --no-install-recommends binutils ca-certificates openjdk-17-jdk-headless python3-venv \
 # A third of the JDK's size. The compiler stays, for robots that are given as source.
 && jlink --add-modules java.se,jdk.compiler,jdk.unsupported,jdk.zipfs,jdk.charsets \
      --strip-debug --no-man-pages --no-header-files --output /image/opt/java \
 && /image/opt/java/bin/java -Xshare:dump \
 # Unpacked, not installed, since the package would bring a second Java and a desktop.
 && cd /tmp && apt-get download robocode libpicocontainer-java \
 && for package in *.deb; do dpkg -x "$package" /debian; done \
 && cd /debian && cp -a --parents usr/share/java usr/share/games/robocode/robots /image
COPY pyproject.toml /tmp/
RUN python3 -c "import tomllib; p = tomllib.load(open('/tmp/pyproject.toml', 'rb'))['project']; \
print(*p['dependencies'], *p['optional-dependencies']['cluster'], sep='\n')" >/tmp/requirements \
 && python3 -m venv /opt/venv \
 && /opt/venv/bin/pip install --no-cache-dir -r /tmp/requirements \
 && /opt/venv/bin/pip uninstall -y pip setuptools \
 && find /opt/venv -type d -name tests -prune -exec rm -r {} + \
 && find /opt/venv/lib/*/site-packages/llvmlite /opt/venv/lib/*/site-packages/fontTools -name "*.so" -exec strip {} + \
 && find /opt/venv -name "*.c" -path "*/fontTools/*" -delete \
 && echo /opt/qbot/python >/opt/venv/lib/python3.11/site-packages/qbot.pth \
 && mv /opt/venv /image/opt/

FROM debian:bookworm-slim AS qbot
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates libfreetype6 libharfbuzz0b python3 \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt \
 && install -d -o 1000 -g 1000 /work
WORKDIR /work
LABEL org.opencontainers.image.title=qbot
ENTRYPOINT ["qbot"]
CMD ["--help"]
# 1.9.3.9 is Debian's; 1.9.4.7 is fetched from Maven Central.
ARG ROBOCODE_VERSION=1.9.3.9
# Kernels are compiled for a generic processor, so that their cache is warm on any machine.
ENV PATH=/opt/qbot/docker/bin:/opt/venv/bin:/opt/java/bin:/usr/bin:/bin \
    HOME=/tmp USER=qbot LANG=C.UTF-8 NUMBA_CPU_NAME=generic MPLCONFIGDIR=/var/cache/qbot/matplotlib \
    QBOT_CACHE=/var/cache/qbot QBOT_JAVA_HOME=/opt/java QBOT_LIBRARY=/opt/robots ROBOCODE_HOME=$ROBOCODE_VERSION
COPY --from=tools /image/ /
# .dockerignore keeps this to the sources.
COPY . /opt/qbot/
RUN chmod -R a+rX /opt/qbot && chmod a+x /opt/qbot/docker/bin/qbot \
 # Caches go by the sources' times, whose fractions of a second would not survive in a layer.
 && find /opt/qbot -exec touch -d @1000000000 {} + \
 && python -m compileall -q /opt/qbot/python \
 && python /opt/qbot/docker/warm_up.py \
 && chmod -R a+rwX /var/cache/qbot
# Volumes stay writable under a read-only root.
VOLUME ["/tmp", "/var/cache/qbot"]

# Adds opponents, so that a CI job downloads nothing: the jars and participants lists in docker/panel/.
FROM qbot AS repository
COPY docker/panel/ /opt/panel/
RUN find /opt/panel -mindepth 1 -maxdepth 1 ! -name '.*' -exec python -m qbot robots add {} + \
 && mkdir -p /opt/robots && chmod -R a+rX /opt/robots
