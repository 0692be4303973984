# PostgreSQL, two replicas and a proxy, on one machine. docs/replicas.md explains it.
# The profile `east` adds a third replica, and a second server behind PgBouncer: see docs/workspaces.md.
name: daybit

x-replica: &replica
  build: .
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    DAYBIT_DATABASE: postgres://daybit@postgres/daybit
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set a password for the database}
    DAYBIT_ADMIN_KEY: ${DAYBIT_ADMIN_KEY:?set an admin key}
    # Only the proxy can reach the replicas, from whichever private network Docker gives it.
    DAYBIT_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    # With no value here, each is passed on only if it is set.
    DAYBIT_WRITE_KEY:
    DAYBIT_READ_KEY:
    DAYBIT_TIME_ZONE:
    DAYBIT_MAX_MEMORY:
    DAYBIT_REDIS_LISTEN:
    DAYBIT_EXTRA_DATABASE:

services:
  postgres: &postgres
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: daybit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the server that sets up a new volume does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=daybit]
      interval: 2s
      start_period: 1m

  daybit-1: *replica
  daybit-2: *replica
  daybit-3:
    <<: *replica
    profiles: [east]

  postgres-east:
    <<: *postgres
    profiles: [east]
    volumes:
      - postgres-east:/var/lib/postgresql/data

  pgbouncer-east:
    image: edoburu/pgbouncer:latest
    profiles: [east]
    restart: unless-stopped
    depends_on: [postgres-east]
    environment:
      DB_HOST: postgres-east
      DB_USER: daybit
      DB_PASSWORD: ${POSTGRES_PASSWORD:?set a password for the database}
      AUTH_TYPE: scram-sha-256
      POOL_MODE: transaction
      MAX_CLIENT_CONN: 500

  proxy:
    image: haproxy:lts
    restart: unless-stopped
    depends_on: [daybit-1, daybit-2]
    ports:
      - ${DAYBIT_PUBLISH:-127.0.0.1:8080}:8080
      # By default any free port, since a Redis on this machine may have 6379.
      - "${DAYBIT_REDIS_PUBLISH:-127.0.0.1:}:6379"
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro

volumes:
  postgres:
  postgres-east:
