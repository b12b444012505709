# A Dask cluster on one machine. Whoever reaches the scheduler can run code on the workers, so it is
# published on loopback alone and the workers have no way out. See docs/docker.md.
name: qbot

x-qbot: &qbot
  image: qbot
  pull_policy: never
  user: "1000:1000"
  read_only: true
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 3g
  pids_limit: 512

services:
  scheduler:
    <<: *qbot
    build: {context: .., dockerfile: docker/Dockerfile, target: qbot, network: host}
    entrypoint: [dask, scheduler, --no-dashboard, --dashboard-address, "127.0.0.1:0"]
    networks: [cluster, outside]
    ports: ["127.0.0.1:8786:8786"]

  worker:
    <<: *qbot
    entrypoint: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard]
    networks: [cluster]
    depends_on: [scheduler]
    restart: on-failure

networks:
  cluster: {internal: true}
  outside: {}
