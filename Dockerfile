ARG BASE=python:3.12-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/descent-lab \
    && /opt/descent-lab/bin/pip install --no-cache-dir --disable-pip-version-check "/source[postgresql]"

FROM ${BASE}
COPY --from=build /opt/descent-lab /opt/descent-lab
RUN useradd --uid 10001 --no-create-home descent && install -d -o descent /data /var/cache/descent-lab
ENV PATH=/opt/descent-lab/bin:$PATH \
    DESCENT_LAB_HOST=0.0.0.0 \
    DESCENT_LAB_DATA_DIR=/data \
    DESCENT_LAB_CACHE_DIR=/var/cache/descent-lab
USER 10001

# Compiled for the processor that builds the image. On another kind, the first start compiles them again.
RUN python3 -c "from descent_lab.engine.warmup import warm_up; warm_up()"

VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["python3", "-c", \
    "import os, urllib.request as web; web.build_opener(web.ProxyHandler({})).open(f\"http://127.0.0.1:{os.getenv('DESCENT_LAB_PORT', 8000)}/api/health\")"]
CMD ["descent-lab", "serve"]
