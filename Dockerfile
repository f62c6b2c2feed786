# Serves the export that is mounted at /model. docs/shipping.md has the commands.
FROM python:3.12-slim AS build
COPY . /source
RUN pip install --no-cache-dir --prefix /installed /source/runtime

FROM python:3.12-slim
RUN apt-get update && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-chi-sim \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /installed /usr/local
USER nobody
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["ner-reasoning", "serve", "/model", "--host", "0.0.0.0"]
