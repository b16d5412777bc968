# n8n with this package. The nodes run in n8n's process, so n8n is installed on the Node.js they need.
FROM node:26-bookworm AS build
ARG N8N_VERSION=2.41.1
RUN npm install --prefix /opt/n8n --ignore-scripts n8n@${N8N_VERSION} \
	&& npm rebuild --prefix /opt/n8n sqlite3
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci
COPY . .
RUN npm run build && npm pack --pack-destination /tmp
# Outside .n8n, so that a volume there does not hide it.
RUN npm install --prefix /opt/a2a-firewall --ignore-scripts /tmp/*.tgz
RUN cp scripts/link-nodes.sh /opt/a2a-firewall/

FROM node:26-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git tini \
	&& rm -r /var/lib/apt/lists
COPY --from=build /opt/n8n /opt/n8n
COPY --from=build /opt/a2a-firewall /opt/a2a-firewall
ENV NODE_ENV=production PATH="${PATH}:/opt/n8n/node_modules/.bin:/opt/a2a-firewall/node_modules/.bin"
USER node
WORKDIR /home/node
# A new volume takes its owner from this folder.
RUN mkdir .n8n
EXPOSE 5678
ENTRYPOINT ["tini", "--", "sh", "/opt/a2a-firewall/link-nodes.sh", "n8n"]
