# Elasticsearch, workers that keep one index enriched, and the search service. See docs/install.md.
name: aboutness

x-aboutness: &aboutness
  build: .
  init: true
  restart: unless-stopped
  volumes:
    - cache:/cache
  depends_on:
    elasticsearch:
      condition: service_healthy

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:${ELASTIC_VERSION:-9.2.0}
    restart: unless-stopped
    environment:
      discovery.type: single-node
      # Without security, its port must stay on loopback.
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - data:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:9200/_cluster/health?wait_for_status=yellow"]
      interval: 5s
      retries: 60

  workers:
    <<: *aboutness
    command: [watch, "${ABOUTNESS_INDEX:-documents}", --in-place]
    environment:
      ABOUTNESS_URL: http://elasticsearch:9200

  service:
    <<: *aboutness
    command: [serve, "${ABOUTNESS_INDEX:-documents}", --host, 0.0.0.0, --port, "8000"]
    environment:
      ABOUTNESS_URL: http://elasticsearch:9200
      ABOUTNESS_TOKEN: ${ABOUTNESS_TOKEN:-}
      ABOUTNESS_EDITOR_TOKEN: ${ABOUTNESS_EDITOR_TOKEN:-}
    ports:
      - 127.0.0.1:8000:8000

volumes:
  cache:
  data:
