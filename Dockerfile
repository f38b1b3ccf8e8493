FROM node:24-slim AS build
WORKDIR /app
COPY package.json npm-shrinkwrap.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --omit=optional --ignore-scripts

FROM node:24-slim
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY examples examples
COPY locales locales
COPY manifests manifests
RUN chmod +x dist/cli.js && ln -s /app/dist/cli.js /usr/local/bin/runbook
USER 1000:1000
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# With no shell and no npm in between, SIGTERM reaches the server.
ENTRYPOINT ["runbook"]
CMD ["serve"]
