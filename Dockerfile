FROM node:22-bookworm-slim AS build
WORKDIR /opt/plenum
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN node scripts/build.js && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Temporal's worker checks TLS against the system's certificates, which this image lacks.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/plenum/package.json /opt/plenum/
COPY --from=build /opt/plenum/node_modules /opt/plenum/node_modules
COPY --from=build /opt/plenum/dist /opt/plenum/dist
# A new named volume starts with the content and the owner of the folder that it covers.
COPY --from=build --chown=node:node /opt/plenum/examples/workspace /workspace
RUN ln -s /opt/plenum/dist/cli/main.js /usr/local/bin/plenum \
  && install -d -o node -g node /data \
  && chown node:node /workspace
ENV NODE_ENV=production
USER node
WORKDIR /workspace
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["plenum"]
CMD ["serve", "--data", "/data", "--host", "0.0.0.0"]
