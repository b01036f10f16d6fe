FROM python:3.14-slim

WORKDIR /opt/gait-portal
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
ENV GAIT_HOME=/data GAIT_POSE_DIR=/opt/pose GAIT_LISTEN_ON_ALL_ADDRESSES=1
RUN pip install --no-cache-dir --no-deps . \
    && python -c "from ml.pose.weights import ensure_weights; ensure_weights()" \
    && useradd --create-home gait \
    && install --directory --owner gait /data

USER gait
VOLUME /data
EXPOSE 8000
CMD ["gait-portal", "serve"]
