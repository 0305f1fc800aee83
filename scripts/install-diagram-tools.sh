#!/usr/bin/env bash
# Installs the programs that the diagram tests draw with: Chromium and PlantUML.
# For Debian, as root. It leaves alone what is already there.
set -euo pipefail

PLANTUML_PREFIX=/opt/plantuml

apt_install() {
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# conda-forge's PlantUML is years newer than Debian's, so it comes first.
install_plantuml() {
  if ! command -v micromamba >/dev/null; then
    apt_install plantuml
    return
  fi
  micromamba create -y -q -p "$PLANTUML_PREFIX" -c conda-forge plantuml
  cat >/usr/local/bin/plantuml <<LAUNCHER
#!/bin/sh
PATH="$PLANTUML_PREFIX/bin:\$PATH" exec "$PLANTUML_PREFIX/bin/plantuml" "\$@"
LAUNCHER
  chmod +x /usr/local/bin/plantuml
}

command -v chromium >/dev/null || apt_install chromium fonts-liberation
command -v plantuml >/dev/null || install_plantuml

chromium --version
printf '@startuml\nA -> B\n@enduml\n' | plantuml -tsvg -pipe >/dev/null
