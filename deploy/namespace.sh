#!/bin/sh
# Creates the namespace once the server answers. It runs at every start.
set -eu

for _ in $(seq 30); do
  temporal operator namespace describe --namespace default >/dev/null 2>&1 && exit 0
  temporal operator namespace create --namespace default --retention 72h || true
  sleep 2
done
echo "Temporal at $TEMPORAL_ADDRESS did not create the namespace." >&2
exit 1
