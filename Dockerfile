FROM python:3.13-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --create-home aboutness \
    && install -d -o aboutness /cache

USER aboutness
ENV ABOUTNESS_CACHE=/cache
ENTRYPOINT ["aboutness"]
