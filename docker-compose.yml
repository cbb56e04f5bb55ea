# Needs POSTGRES_PASSWORD, in the environment or in .env. See docs/running.md.

x-lessontag: &lessontag
  build: .
  init: true
  restart: unless-stopped
  environment:
    # The password is kept out of the address, where characters such as @ and / would need escaping.
    LESSONTAG_DATABASE_URL: postgresql://lessontag@postgres:5432/lessontag
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random string}
    LESSONTAG_BROKER_URL: redis://redis:6379/0
    LESSONTAG_PUBLIC_URL: ${LESSONTAG_PUBLIC_URL:-}
    LESSONTAG_TRUSTED_PROXIES: ${LESSONTAG_TRUSTED_PROXIES:-}
    LESSONTAG_MAX_UPLOAD_MB: ${LESSONTAG_MAX_UPLOAD_MB:-}
  volumes:
    - files:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

x-health: &health
  interval: 30s
  timeout: 15s
  start_period: 30s

services:
  adapter:
    <<: *lessontag
    command: [lessontag, run, adapter, --host, 0.0.0.0, --port, "8000"]
    ports:
      - "${LESSONTAG_LISTEN:-127.0.0.1:8000}:8000"
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]

  # Scale with: docker compose up -d --scale worker=4
  worker:
    <<: *lessontag
    command: [lessontag, run, tagging]
    healthcheck:
      <<: *health
      test: [CMD, lessontag, alive, tagging]

  long-worker:
    <<: *lessontag
    command: [lessontag, run, long]
    healthcheck:
      <<: *health
      test: [CMD, lessontag, alive, long]

  ocr-worker:
    <<: *lessontag
    command: [lessontag, run, ocr]
    healthcheck:
      <<: *health
      test: [CMD, lessontag, alive, ocr]

  sweeper:
    <<: *lessontag
    command: [lessontag, run, sweeper]
    healthcheck:
      <<: *health
      test: [CMD, lessontag, alive, sweeper]

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: lessontag
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random string}
    volumes:
      - catalogue:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lessontag]
      interval: 5s
      retries: 12

  # Holds only wake-up messages, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 10s

volumes:
  catalogue:
  files:
