FROM python:3.11-slim
COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
ENV NUMBA_CACHE_DIR=/kernels
RUN pip install --no-cache-dir --no-deps /source && rm -r /source && python -m checker.engine.index \
    && useradd --create-home duizhao && chown -R duizhao /kernels && install -d -o duizhao -m 700 /data /files
USER duizhao
ENV DUIZHAO_DATA_DIR=/data DUIZHAO_FILES_DIR=/files HF_HOME=/data/models/cache/hub
ENTRYPOINT ["duizhao"]
