# LAB_SITE=lab.example.edu docker compose -f deploy/compose.yaml up --build --detach
name: gd-lab

# Replicas are named one by one, because Caddy checks the health of a fixed list only.
# For one more, add a service like these, and its name to LAB_REPLICAS and depends_on.
x-replica: &replica
  build: ..
  restart: unless-stopped
  environment:
    STREAMLIT_SERVER_BASE_URL_PATH: ${LAB_PREFIX:-}
    # Only Caddy can reach a replica. Redirects then keep its https.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-*}
    STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION: ${STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION:-true}
    STREAMLIT_SERVER_XSRF_COOKIE_SAME_SITE: ${STREAMLIT_SERVER_XSRF_COOKIE_SAME_SITE:-lax}
    STREAMLIT_SERVER_XSRF_COOKIE_PARTITIONED: ${STREAMLIT_SERVER_XSRF_COOKIE_PARTITIONED:-false}
    GD_LAB_UPLOAD_MB: ${GD_LAB_UPLOAD_MB:-1000}
    GD_LAB_WORKERS: ${GD_LAB_WORKERS:-1}
    GD_LAB_WORK_MB: ${GD_LAB_WORK_MB:-600}
    GD_LAB_DATA: /class-data
    GD_LAB_LESSONS: /lessons
  volumes:
    - ${GD_LAB_DATA:-./class-data}:/class-data:ro # the files that every visitor may fit
    - ${GD_LAB_LESSONS:-./lessons}:/lessons:ro
  mem_limit: 4g
  memswap_limit: 4g # no swap: uploads stay off the disk
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  lab1: *replica
  lab2: *replica

  caddy:
    image: caddy:2
    restart: unless-stopped
    depends_on:
      lab1: { condition: service_healthy }
      lab2: { condition: service_healthy }
    environment:
      LAB_SITE: ${LAB_SITE:-localhost}
      LAB_PREFIX: ${LAB_PREFIX:-}
      LAB_REPLICAS: lab1:8501 lab2:8501
      LAB_ROUTING: ${LAB_ROUTING:-cookie gd_lab_replica}
      LAB_CADDY_OPTIONS: ${LAB_CADDY_OPTIONS:-}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  certificates:
