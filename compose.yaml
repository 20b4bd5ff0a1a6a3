# Two replicas on PostgreSQL behind nginx. For one class on one machine, `docker run` is enough: see docs/classroom.md.
x-replica: &replica
  build: .
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  environment:
    DESCENT_LAB_DATABASE_URL: postgresql://lab:${DATABASE_PASSWORD:?Set it, with letters and digits only}@database/lab
    DESCENT_LAB_TEACHER_KEY: ${TEACHER_KEY:?Set it to at least 12 characters}
    DESCENT_LAB_ALLOWED_HOSTS: ${ALLOWED_HOSTS:-}
    DESCENT_LAB_METRICS_KEY: ${METRICS_KEY:-}

services:
  lab-1: *replica
  lab-2: *replica

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: lab
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Set it, with letters and digits only}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=lab"]
      interval: 3s
      retries: 20

  proxy:
    image: nginx:stable
    restart: unless-stopped
    depends_on: [lab-1, lab-2]
    ports:
      - "8000:8080"
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro

volumes:
  database:
