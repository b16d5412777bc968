# n8n with this package. The package lies outside .n8n, so a volume there does not hide it.
ARG N8N_VERSION=2.41.1

FROM node:24-alpine AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci
COPY . .
RUN npm run build && npm pack --pack-destination /tmp
# Alpine, like n8n's image, so that npm picks the SQLite binary for musl.
RUN npm install --prefix /opt/a2a-firewall --ignore-scripts /tmp/*.tgz
RUN cp scripts/link-nodes.sh /opt/a2a-firewall/

FROM n8nio/n8n:${N8N_VERSION}
COPY --from=build /opt/a2a-firewall /opt/a2a-firewall
ENV PATH="${PATH}:/opt/a2a-firewall/node_modules/.bin"
ENTRYPOINT ["tini", "--", "sh", "/opt/a2a-firewall/link-nodes.sh", "/docker-entrypoint.sh"]
