FROM python:3.11-slim AS build
ARG EXTRAS=s3
COPY . /src
RUN python -m venv /opt/sayso && /opt/sayso/bin/pip install --no-cache-dir -c /src/constraints.txt "/src[$EXTRAS]"

FROM python:3.11-slim
COPY --from=build /opt/sayso /opt/sayso
RUN useradd --system --uid 1000 --create-home sayso && install -d -o sayso -m 700 /data /cache
USER sayso
ENV PATH=/opt/sayso/bin:$PATH SAYSO_DATA_DIR=/data XDG_CACHE_HOME=/cache
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["sayso"]
CMD ["serve", "--host", "0.0.0.0"]
