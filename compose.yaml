# One web server and any number of workers: docker compose up --scale worker=2
# The settings come from a file named .env beside this one; see docs/operations.md.
x-portal: &portal
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: [/tmp, "/home/gait:mode=777"]
  # Scratch only, and each container's own.
  volumes: [/data]
  depends_on:
    migrate: {condition: service_completed_successfully}
  # An empty value selects the portal's default.
  environment: &environment
    DATABASE_URL: postgres://gait:${DATABASE_PASSWORD:?}@database/gait
    GAIT_STORAGE_URL: ${GAIT_STORAGE_URL:?}
    GAIT_SECRET_KEY: ${GAIT_SECRET_KEY:?}
    GAIT_PUBLIC_URL: ${GAIT_PUBLIC_URL:?}
    EMAIL_URL: ${EMAIL_URL:?}
    GAIT_MAIL_FROM: ${GAIT_MAIL_FROM:?}
    GAIT_VIDEO_DAYS: ${GAIT_VIDEO_DAYS:-}
    GAIT_PROXY_COUNT: ${GAIT_PROXY_COUNT:-}
    GAIT_CLINIC_NAME: ${GAIT_CLINIC_NAME:-}
    GAIT_CLINIC_PHONE: ${GAIT_CLINIC_PHONE:-}
    GAIT_TIME_ZONE: ${GAIT_TIME_ZONE:-}
    GAIT_LANGUAGE: ${GAIT_LANGUAGE:-}
    GAIT_WORKERS: ${GAIT_WORKERS:-}
    GAIT_DEBUG: ${GAIT_DEBUG:-}
    # The port is published on loopback only, so whoever reaches it is the host's proxy.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-*}

services:
  # Migrates, then seals the audit trail. The servers never receive the superuser's password.
  migrate:
    <<: *portal
    command: [python, -m, portal.sealing]
    restart: "no"
    depends_on:
      database: {condition: service_healthy}
    environment:
      <<: *environment
      DATABASE_ADMIN_URL: postgres://postgres:${DATABASE_ADMIN_PASSWORD:?}@database/gait

  web:
    <<: *portal
    command: [gait-portal, serve, --only, web]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *portal
    command: [gait-portal, serve, --only, workers]

  database:
    image: postgres:16
    restart: unless-stopped
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_PASSWORD: ${DATABASE_ADMIN_PASSWORD:?}
    configs:
      - {source: portal-role, target: /docker-entrypoint-initdb.d/role.sql}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 5s

configs:
  # The portal must not be a superuser, who could rewrite the audit trail.
  portal-role:
    content: |
      CREATE ROLE gait LOGIN PASSWORD '${DATABASE_PASSWORD:?}';
      CREATE DATABASE gait OWNER gait;

volumes:
  database:
