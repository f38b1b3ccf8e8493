# Settings come from .env. docs/operations.md tells how to make the two secrets.
services:
  runbook:
    build: .
    env_file: .env
    environment:
      HOST: 0.0.0.0
      PORT: 3000
      MONGODB_URI: mongodb://runbook:${MONGODB_PASSWORD:?set it in .env}@mongodb/runbook?authSource=admin
      RUNBOOK_SECRET_KEY: ${RUNBOOK_SECRET_KEY:?set it in .env}
    ports: ["127.0.0.1:3000:3000"]
    networks: [default, database]
    depends_on:
      mongodb: { condition: service_healthy }
    # Steps in flight get 20 s to end.
    stop_grace_period: 40s
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  mongodb:
    image: mongo:8.0
    environment:
      MONGO_INITDB_ROOT_USERNAME: runbook
      MONGO_INITDB_ROOT_PASSWORD: ${MONGODB_PASSWORD:?set it in .env}
    volumes: ["data:/data/db"]
    networks: [database]
    healthcheck:
      # By name: while it makes the first user, it listens on loopback alone.
      test: [CMD, mongosh, --host, mongodb, --quiet, --eval, "db.runCommand({ ping: 1 })"]
      interval: 10s
      start_period: 30s
    restart: unless-stopped

networks:
  database: { internal: true }

volumes:
  data:
