# docs/deployment.md has the commands.
FROM python:3.13-slim

COPY . /source
RUN pip install --no-cache-dir /source \
    && useradd --create-home catlab \
    && install --directory --owner catlab /runs

USER catlab
ENV CATLAB_RUNS=/runs STREAMLIT_SERVER_HEADLESS=true
VOLUME /runs
EXPOSE 8501
CMD ["catlab", "serve", "--address", "0.0.0.0"]
