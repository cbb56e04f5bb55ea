FROM python:3.14-slim

COPY lessontag/reading/ocr/install.sh /src/install-ocr.sh
RUN sh /src/install-ocr.sh && rm -r /var/lib/apt/lists/*

COPY requirements.lock /src/
RUN pip install --no-cache-dir -r /src/requirements.lock

COPY pyproject.toml README.md LICENSE /src/
COPY lessontag /src/lessontag
COPY lms_adapter /src/lms_adapter
COPY workers /src/workers
RUN pip install --no-cache-dir --no-deps /src \
    && rm -r /src \
    && useradd --system --create-home lessontag \
    && install -d -o lessontag -m 700 /data

USER lessontag
ENV LESSONTAG_HOME=/data
VOLUME /data
EXPOSE 8000
CMD ["lessontag", "serve", "--host", "0.0.0.0", "--port", "8000"]
