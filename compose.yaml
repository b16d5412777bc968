# n8n in queue mode with two workers, and two firewall replicas on one PostgreSQL.
# This file has not been run under Docker. docs/server.md has the steps.
name: a2a-firewall

x-image: &image
  image: n8n-a2a-firewall
  pull_policy: never
  restart: unless-stopped

x-firewall: &firewall
  <<: *image
  environment:
    A2A_FIREWALL_DATABASE_URL: postgres://firewall:${FIREWALL_DB_PASSWORD:?see docs/server.md}@firewall-db/firewall
    A2A_FIREWALL_SECRET: ${A2A_FIREWALL_SECRET:?see docs/server.md}

x-n8n: &n8n
  <<: *image
  environment:
    EXECUTIONS_MODE: queue
    OFFLOAD_MANUAL_EXECUTIONS_TO_WORKERS: 'true'
    QUEUE_BULL_REDIS_HOST: redis
    DB_TYPE: postgresdb
    DB_POSTGRESDB_HOST: n8n-db
    DB_POSTGRESDB_DATABASE: n8n
    DB_POSTGRESDB_USER: n8n
    DB_POSTGRESDB_PASSWORD: ${N8N_DB_PASSWORD:?see docs/server.md}
    N8N_ENCRYPTION_KEY: ${N8N_ENCRYPTION_KEY:?see docs/server.md}

x-postgres: &postgres
  image: postgres:17-alpine
  restart: unless-stopped
  healthcheck:
    # Over TCP, because the first start listens on a socket before it is ready.
    test: pg_isready --host 127.0.0.1
    interval: 2s
    retries: 30

services:
  firewall-db:
    <<: *postgres
    environment:
      POSTGRES_USER: firewall
      POSTGRES_PASSWORD: ${FIREWALL_DB_PASSWORD:?see docs/server.md}
    volumes: [firewall-db:/var/lib/postgresql/data]

  # n8n's resume URLs say localhost, which the firewall must call as n8n. A policy that exists stays.
  firewall-policy:
    <<: *firewall
    restart: 'no'
    entrypoint: [sh, -ec]
    command:
      - |
        policy=$$(a2a-firewall policy show)
        echo "$$policy" | grep -q '^[^#]' || a2a-firewall policy apply - <<END
        review:
          origins:
            http://localhost:5678: http://n8n:5678
        END
    depends_on:
      firewall-db: { condition: service_healthy }

  firewall:
    <<: *firewall
    entrypoint: [tini, --, a2a-firewall, serve, --host, 0.0.0.0]
    deploy: { replicas: 2 }
    ports: ['127.0.0.1:8000-8001:8000']
    healthcheck:
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:8000/ready').then((r) => process.exit(+!r.ok))"]
      interval: 5s
      retries: 12
    depends_on:
      firewall-policy: { condition: service_completed_successfully }

  n8n-db:
    <<: *postgres
    environment:
      POSTGRES_USER: n8n
      POSTGRES_PASSWORD: ${N8N_DB_PASSWORD:?see docs/server.md}
    volumes: [n8n-db:/var/lib/postgresql/data]

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    volumes: [redis:/data]

  n8n:
    <<: *n8n
    ports: ['127.0.0.1:5678:5678']
    volumes: [n8n:/home/node/.n8n]
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - fetch('http://127.0.0.1:5678/healthz/readiness').then((r) => process.exit(+!r.ok))
      interval: 5s
      retries: 36
    depends_on:
      n8n-db: { condition: service_healthy }
      redis: { condition: service_started }

  worker:
    <<: *n8n
    command: worker
    deploy: { replicas: 2 }
    depends_on:
      n8n: { condition: service_healthy }

volumes:
  firewall-db:
  n8n-db:
  redis:
  n8n:
