# The gateway. See "In a container" in docs/gateway.md.
FROM node:22-slim AS build
WORKDIR /app
COPY . .
# The last step drops the development packages, and keeps the PostgreSQL driver.
RUN npm ci --ignore-scripts \
  && npm run build \
  && npm install --ignore-scripts --omit=dev --save-prod pg

FROM node:22-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/templates templates
RUN install -d -o node -g node /data
USER node
ENV MCPSH_HOME=/data MCPSH_CONFIG=/etc/mcpsh/gateway.jsonc
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8080/healthz').then((response) => process.exit(response.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve", "--http", "8080", "--host", "0.0.0.0"]
