# Put DUIZHAO_SITE_URL, DUIZHAO_SECRET_KEY and POSTGRES_PASSWORD in deploy/.env, then: docker compose up
name: duizhao

x-site: &site
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  init: true
  environment:
    DUIZHAO_SITE_URL: ${DUIZHAO_SITE_URL:-http://127.0.0.1:8000}
    DUIZHAO_SECRET_KEY: ${DUIZHAO_SECRET_KEY:?set it to 50 or more random characters}
    DATABASE_URL: postgres://duizhao:${POSTGRES_PASSWORD:?set it to random letters and digits}@database/duizhao
    CELERY_BROKER_URL: redis://broker/0

services:
  web:
    <<: *site
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["files:/files", "web:/data"]
    depends_on:
      database: { condition: service_healthy }
      broker: { condition: service_started }

  worker:
    <<: *site
    command: [worker]
    volumes: ["files:/files", "worker:/data"]
    depends_on: [web]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: duizhao
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, duizhao]
      interval: 5s

  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  database:
  files:
  web:
  worker:
