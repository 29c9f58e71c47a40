# Sayso's parts as separate containers. docs/reference/operating.md lists the four secrets to put in .env.
# Any other setting there reaches every Sayso service.
name: sayso

x-environment: &environment
  SAYSO_SECRET_KEY: ${SAYSO_SECRET_KEY:?set it in .env}
  SAYSO_PUBLIC_URL: ${SAYSO_PUBLIC_URL:-http://127.0.0.1:8000}
  DATABASE_URL: postgresql://sayso:${SERVING_PASSWORD:?set it in .env}@postgres:5432/sayso
  BROKER_URL: redis://valkey:6379/0
  # These two are in .env, and a service that had them could get past row-level security.
  OWNER_PASSWORD: ""
  POSTGRES_PASSWORD: ""

x-sayso: &sayso
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  env_file: [{path: .env, required: false}]
  environment: *environment
  volumes: [data:/data, cache:/cache]
  depends_on:
    prepare: {condition: service_completed_successfully}

services:
  prepare:
    <<: *sayso
    command: [manage, prepare]
    restart: "no"
    environment:
      <<: *environment
      # Only this service holds the owner's password.
      DATABASE_OWNER_URL: postgresql://sayso_owner:${OWNER_PASSWORD:?set it in .env}@postgres:5432/sayso
    depends_on:
      postgres: {condition: service_healthy}
      valkey: {condition: service_healthy}

  web:
    <<: *sayso
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *sayso
    command: [worker]

  beat:
    <<: *sayso
    command: [beat]

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # PostgreSQL's errors quote people's text. Keep them out of the log.
    command: [postgres, -c, log_min_messages=log, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    configs:
      - {source: roles, target: /docker-entrypoint-initdb.d/roles.sql}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --username, postgres, --host, 127.0.0.1] # by TCP, which opens only once the roles exist
      interval: 2s
      retries: 30

  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: [valkey-server, --save, ""]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 2s
      retries: 30

configs:
  roles:
    content: |
      CREATE ROLE sayso_owner LOGIN PASSWORD '${OWNER_PASSWORD}';
      CREATE ROLE sayso LOGIN NOBYPASSRLS PASSWORD '${SERVING_PASSWORD}';
      CREATE DATABASE sayso OWNER sayso_owner;
      \connect sayso
      CREATE EXTENSION vector;

volumes:
  cache:
  data:
  postgres:
